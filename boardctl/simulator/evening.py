"""Scripts game after game: the moves, the result given on the buttons, and setting up again."""

from collections.abc import Generator, Iterable, Iterator
from typing import TypeAlias

from boardctl.core import commands as do
from boardctl.core.inputs import TimedCommand
from boardctl.core.ui.buttons import HOLD
from boardctl.core.ui.navigation import REFLEX, STEP_BUTTON
from boardctl.formats.pgn_reader import PgnGame
from boardctl.model import rules
from boardctl.model.events import ENDS, OTHER_END, End, PinEvent, Press, Release, Scan, Seconds
from boardctl.model.setup import Setup
from boardctl.simulator.hands import BLITZ, CLUB, TIDY, Habits, play_game, set_up_again

HANDS = {"tidy": TIDY, "club": CLUB, "blitz": BLITZ}
_BEAT: Seconds = 0.3

Steps: TypeAlias = Generator[PinEvent, None, Seconds]
"""Yields what the hands do, and returns when they are free again."""


def tap(end: End, time: Seconds) -> Steps:
    yield Press(time, end)
    yield Release(time + 0.1, end)
    return time + _BEAT


def hold_both(time: Seconds) -> Steps:
    yield from (Press(time, end) for end in ENDS)
    yield from (Release(time + HOLD + _BEAT, end) for end in ENDS)
    return time + HOLD + 2 * _BEAT


def evening(
    games: Iterable[PgnGame], habits: Habits, seed: int
) -> Iterator[PinEvent | TimedCommand]:
    time, setup, closed = 0.0, None, None
    for number, game in enumerate(games):
        if closed is not None:
            scans = set_up_again(closed, time, seed + number, habits.pace)
            yield from scans
            time = max((scan.time for scan in scans), default=time) + REFLEX
        if game.setup != setup:
            setup = game.setup
            yield TimedCommand(time, _choose(setup))
        played = play_game(setup, game.moves, habits, seed + number, start=time)
        yield from played.events
        closed = next(e.closed for e in reversed(played.events) if isinstance(e, Scan))
        time = yield from _give_result(game, played.white_end, played.events[-1].time + REFLEX)
    if closed is not None:
        yield Scan(time, closed)  # nothing moves, but the script lasts until the result is in


def _choose(setup: Setup) -> do.SetVariant:
    return do.SetVariant(setup.variant, setup.position if setup.variant == "chess960" else None)


def _give_result(game: PgnGame, white_end: End, time: Seconds) -> Steps:
    board = game.setup.board()
    for move in game.moves:
        board.push(move)
        if rules.proved_ending(board):
            return time + _BEAT
    time = yield from hold_both(time)
    time = yield from tap(STEP_BUTTON, time)  # from "Resume" to "End game"
    time = yield from tap(OTHER_END[STEP_BUTTON], time)
    time += REFLEX
    if game.result == "1/2-1/2":
        time = yield from hold_both(time)
    elif game.result != "*":
        time = yield from tap(white_end if game.result == "1-0" else OTHER_END[white_end], time)
    return time + _BEAT
