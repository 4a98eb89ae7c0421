"""The people who hold seats in matches, each with an id that outlasts a change of spelling."""

from msgspec.structs import replace

from boardctl.model.seats import UNNAMED, Human, Player, Seat, folded


class Roster:
    def __init__(self, players: tuple[Player, ...], next_id: int) -> None:
        self.players = players
        self.next_id = next_id

    def reseat(self, seat: Seat, name: str, *, same_person: bool = False) -> Seat:
        """Frees a seat, and gives it to the person of this name."""
        leaving = seat.player if isinstance(seat, Human) else None
        players = {
            player.id: replace(player, matches=player.matches - (player.id == leaving))
            for player in self.players
        }
        found = next((p for p in players.values() if folded(p.name) == folded(name)), None)
        if name in UNNAMED:
            found = None
        elif found is None and same_person and leaving in players and not players[leaving].matches:
            found = players[leaving]
        elif found is None:
            found, self.next_id = Player(self.next_id, name), self.next_id + 1
        if found:
            players[found.id] = Player(found.id, name, found.matches + 1)
        self.players = tuple(player for player in players.values() if player.matches > 0)
        return Human(found.id if found else None)
