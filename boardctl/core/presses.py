"""What a press of the clock does in each phase, and the presses that turn out not to be one."""

from dataclasses import replace

from boardctl.core import flag, following
from boardctl.core.game import Game, Times
from boardctl.core.phases import (
    Arranging,
    FlagFallen,
    Left,
    Paused,
    Playing,
    Proved,
    Rebuilding,
    Stopped,
)
from boardctl.core.referee import Referee
from boardctl.model.events import OTHER_END, End, Seconds


def press(referee: Referee, end: End) -> None:
    """A button went down, and is meant for the clock."""
    follows_a_move = referee.handling.has_just_landed(referee.now)
    referee.handling.note_press(referee.now)
    on_board = referee.game
    was_awaited = on_board and on_board.awaits_press and end != on_board.end_to_move
    match referee.phase:
        case Arranging():
            _start_by_tap(referee, end)
        case Playing(game):
            game.press(end, referee.now, pieces_astray=referee.tracked.disturbed_since is not None)
            referee.tell_tracker_of_press(end)
        case Paused():
            if was_awaited or referee.tracked.disturbed_since is not None:
                referee.tell_tracker_of_press(end)
            referee.resume(end, after_handling=follows_a_move)
        case Rebuilding():
            referee.rebuild(replace(referee.phase, misplaced=0))
        case FlagFallen():
            flag.judge(referee)
        case Left() | Stopped() | Proved() if follows_a_move:
            referee.tell_tracker_of_press(end)
            if isinstance(referee.phase, Stopped) and following.goes_on(
                referee, referee.phase.game, pressed=True
            ):
                following.go_on(referee, referee.phase.game)
            referee.resume(end, after_handling=True)
    if referee.in_play and (follows_a_move or was_awaited):
        referee.in_play.history.judge.note_press()
    referee.save()


def undo_presses(referee: Referee, game: Game | None, times: Times | None, as_of: Seconds) -> None:
    """Presses since then were not meant for the clock, which is left paused as it was."""
    now_in_play = referee.in_play
    if now_in_play and game is None and not now_in_play.plies:
        referee.drop()
    elif game and times and game is now_in_play and not isinstance(referee.phase, FlagFallen):
        game.undo_presses(times)
        game.stop_clock(as_of)
    referee.pause(referee.now)
    referee.save()


def press_both(referee: Referee, game: Game | None, times: Times | None) -> None:
    """Both buttons went down at once. Only a player who has moved can have meant it."""
    was_running = times and times.clock and times.clock.running
    if game and times and was_running and referee.phase == Playing(game):
        game.undo_presses(times)
        assert game.clock
        if game.record.incomplete or game.clock.turn != game.end_to_move:
            press(referee, game.clock.turn)
        referee.save()


def withdraw_answer(referee: Referee, game: int, *, tapped_at: Seconds) -> None:
    """The tap that gave that game a winner was meant to start this one's clock."""
    referee.book.put(referee.book.game(game).changed(result="*", reason=None))
    referee.book.ask_about(game)
    if isinstance(referee.phase, Playing):
        referee.phase.game.backdate_start(tapped_at, referee.now)
        referee.save()


def set_stuck(referee: Referee, ends: tuple[End, ...]) -> None:
    """A stuck button's owner cannot press it, so their clock switches on the move."""
    newly = set(ends) - set(referee.stuck_buttons)
    referee.note_stuck(ends)
    game = referee.in_play
    if (
        newly
        and game
        and not (game.record.computer or game.record.remote)
        and game.plies
        and game.clock
        and game.clock.since is not None
    ):
        mover, moved_at = OTHER_END[game.end_to_move], game.record.plies[-1].shown_at
        if mover in ends and moved_at > game.clock.since:
            game.press(mover, moved_at)
            referee.save()


def _start_by_tap(referee: Referee, end: End) -> None:
    black_begins = referee.setup.plies_before % 2
    white_end = referee.tracked.white_end or (end if black_begins else OTHER_END[end])
    game = referee.new_game(white_end, tapped=True)
    if (game.clock or referee.computer_moves_first) and referee.is_set_up:
        referee.start(game)
