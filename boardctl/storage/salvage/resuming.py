"""The state to resume from after a salvage: as much of the saved one as the core can start from."""

from contextlib import suppress

from msgspec.structs import replace

from boardctl.core.state import Bookmarks, State
from boardctl.model.match import Match
from boardctl.storage import roster, saved_state
from boardctl.storage.damage import DamagedError
from boardctl.storage.salvage.records import Records


def state_and_matches(records: Records) -> tuple[State, list[Match]]:
    """Every match, with a player in each named seat."""
    choices = records.saved or records.copied_state or State()
    bare = State(choices.options, seed=choices.seed)
    marks = _still_in_hand(records)
    clock = records.clock if marks.live else None
    fullest = replace(records.saved or bare, bookmarks=marks, clock=clock, showing_result=False)
    for attempt in (fullest, bare):
        with suppress(DamagedError):
            state, matches = _filled_in(attempt, records)
            saved_state.check_resumable(state)
            return state, matches
    return _filled_in(State(), records)


def _still_in_hand(records: Records) -> Bookmarks:
    """A game from a copy may be behind the board, so it is neither resumed nor asked about."""
    if records.saved:
        marks = records.saved.bookmarks
    else:
        latest = records.games.get(max(records.games, default=0))
        marks = Bookmarks(live=latest.id if latest and not latest.over else None)
    whole = records.games.keys() - records.copied_games.keys()
    return replace(
        marks,
        live=marks.live if marks.live in whole else None,
        last=marks.last if marks.last in whole else None,
        decided=marks.decided if marks.decided in whole else None,
        unanswered=tuple(id for id in marks.unanswered if id in whole),
        adjourned=tuple(id for id in marks.adjourned if id in whole),
    )


def _filled_in(state: State, records: Records) -> tuple[State, list[Match]]:
    """With its games, matches and players, and with ids to come that were never used."""
    used = records.saved.bookmarks if records.saved else Bookmarks()
    games = tuple(map(records.whole_game, state.bookmarks.in_hand))
    ids = [*records.recent, *(game.match for game in reversed(games))]
    ids = list(dict.fromkeys(ids)) or [max(records.matches, default=1)]
    unseated = {id: Match(id) for id in ids} | records.matches
    matches, players = roster.seated_by_name(
        (unseated[id] for id in sorted(unseated)), records.players, used.next_player
    )
    marks = replace(
        state.bookmarks,
        next_game=max(used.next_game, _last_game(records) + 1),
        next_match=max(used.next_match, max(unseated) + 1),
        next_player=used.next_player,
    )
    seated = {match.id: match for match in matches}
    state = replace(state, bookmarks=marks, games=games, matches=tuple(seated[id] for id in ids))
    return saved_state.with_players(state, players), matches


def _last_game(records: Records) -> int:
    last_found = max(records.games, default=0)
    if records.saved:
        return last_found
    # A list has no checksum, so an id that is far beyond the others is not believed.
    listed = records.damaged.listed
    return max([last_found, *(id for id in listed if id <= last_found + len(listed))])
