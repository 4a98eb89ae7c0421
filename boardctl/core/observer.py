"""Takes the picture of the game that snapshots are made from."""

from boardctl.core.game import clock_after
from boardctl.core.referee import Referee
from boardctl.core.snapshot import Screen, Snapshot
from boardctl.model import amend, rules
from boardctl.model.events import START_SQUARES
from boardctl.model.game import GameRecord, Ply, Reason
from boardctl.model.setup import Setup


class Observer:
    def __init__(self, referee: Referee, presets: tuple[str, ...]) -> None:
        self._referee = referee
        self.presets = presets
        self._described: tuple[Setup, tuple[Ply, ...]] | None = None
        self._position: tuple[str, tuple[int, int] | None, Reason | None] = ("", None, None)

    def snapshot(self, screen: Screen) -> Snapshot:
        referee = self._referee
        book, reading, playing = referee.book, referee.reading, referee.playing
        game = referee.game.record if referee.game else book.last
        fen, checks, claim = self._describe(game)
        at_a = game.player_at("a") if game else 0
        fill, clear = reading.fill, reading.clear
        if referee.game and not playing:
            wrong = (referee.closed ^ START_SQUARES) & ~reading.faults.squares
            fill, clear = wrong & START_SQUARES, wrong & ~START_SQUARES
        clock = referee.clock
        if not playing:
            upcoming = GameRecord(0, 0, 0, at_a, "a", time_control=referee.options.time_control)
            clock = clock_after(upcoming, 0)
        plies = len(game.plies) if game else 0
        return Snapshot(
            screen=screen,
            options=referee.options,
            presets=self.presets,
            match=book.match,
            earlier_matches=book.matches[1:],
            setup=referee.setup,
            seats=(at_a, 1 - at_a),
            playing=playing,
            game=game,
            question=None if playing else book.question,
            settled=min(reading.settled, plies) if playing else plies,
            fen=fen,
            clock=clock,
            checks=checks,
            claim=claim if playing else None,
            closed=referee.closed,
            fill=fill,
            clear=clear,
            faults=reading.faults,
            date=referee.date,
            stuck_buttons=referee.stuck_buttons,
        )

    def _describe(
        self, game: GameRecord | None
    ) -> tuple[str, tuple[int, int] | None, Reason | None]:
        key = (game.setup, game.plies) if game else (self._referee.setup, ())
        if key != self._described:
            live = self._referee.game
            board = live.board if live else amend.board_after(game) if game else key[0].board()
            self._described = key
            self._position = board.fen(), rules.checks_given(board), rules.draw_claim(board)
        return self._position
