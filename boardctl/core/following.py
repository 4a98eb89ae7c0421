"""What a new reading of the switches means for the game on the board, its clock and its ending."""

from dataclasses import replace
from typing import TYPE_CHECKING

from boardctl.core.game import Game
from boardctl.core.phases import Left, Paused, Proved
from boardctl.model import rules
from boardctl.model.events import OTHER_END
from boardctl.model.rules import UNKNOWN, Ending
from boardctl.tracking.view import Stage, TrackedGame

if TYPE_CHECKING:
    from boardctl.core.referee import Referee


def follow_play(referee: "Referee", game: Game, before: TrackedGame) -> None:
    tracked, plies, was_left = referee.tracked, game.plies, isinstance(referee.phase, Left)
    has_left = tracked.stage in (Stage.LEFT, Stage.RESET)
    if was_left and (not tracked.moves or (has_left and tracked.reads_as(before))):
        return
    write(referee, game, before)
    if not game.plies:
        if tracked.stage is Stage.RESET or game.is_false_start:
            referee.drop()
        return
    is_sure = (has_left or tracked.settled == game.plies) and not tracked.guessed
    if is_sure and tracked.is_over and ending_of(game):
        _end_on_the_board(referee, game)
    elif has_left:
        left_at = referee.now if tracked.disturbed_since is None else tracked.disturbed_since
        game.find_ending()
        referee.conclude(game, UNKNOWN, left_at)
        if not was_left:
            referee.note_ended(left_at)
            referee.enter(Left(game))
    else:
        if was_left:
            game.reopen()
            referee.stand(game)
        _run_clock_after(referee, game, plies)


def _end_on_the_board(referee: "Referee", game: Game) -> None:
    game.find_ending()
    if game.sheet.shared_with(referee.tracked.moves) == len(referee.tracked.moves) == game.plies:
        referee.conclude(game, ending_of(game) or UNKNOWN, game.record.plies[-1].shown_at)
        referee.enter(Proved(game))
    else:  # it was reached in analysis
        referee.conclude(game, UNKNOWN)
        referee.retire()


def follow_ending(referee: "Referee", game: Game, before: TrackedGame) -> None:
    tracked = referee.tracked
    shared = game.sheet.shared_with(tracked.moves)
    if shared == len(tracked.moves) == game.plies:
        if tracked.doubts != before.doubts:
            game.sheet.write_doubts(tracked.doubts, incomplete=False)
            referee.conclude(game, ending_of(game) or UNKNOWN)
    elif tracked.stage is Stage.PLAYING and tracked.settled > shared:
        game.reopen()
        game.replace_ending(tracked.moves, referee.now)
        referee.stand(game, shared)
        follow_play(referee, game, tracked)


def write(referee: "Referee", game: Game, before: TrackedGame) -> None:
    tracked = referee.tracked
    if tracked.moves and tracked.white_end:
        game.seat_white(tracked.white_end, keep_seats=referee.next.white_by_seat)
    game.follow(before, tracked, referee.now)


def _run_clock_after(referee: "Referee", game: Game, plies_before: int) -> None:
    phase, mover = referee.phase, OTHER_END[game.end_to_move]
    switches = referee.next.options.switch_on_move or mover in referee.stuck_buttons
    switches = switches and not game.record.computer
    has_moved = game.plies > plies_before
    if isinstance(phase, Paused):
        is_older = has_moved and referee.handling.changed_at <= phase.since  # than the pause
        if is_older:
            game.hand_clock_over()
        if is_older or game.plies < phase.plies:
            referee.enter(replace(phase, plies=game.plies))
        elif switches and has_moved and game.plies >= phase.plies + 2:
            referee.resume()
    elif has_moved and switches:
        game.switch_for(mover, referee.now)
    if has_moved and referee.handling.was_touched:
        game.note_move(is_play=not referee.tracked.leaving)


def ending_of(game: Game) -> Ending | None:
    """With no result, if a reading that fits as well would have ended otherwise."""
    board = game.sheet.board
    ending = rules.ending_shown(game.record, board)
    return UNKNOWN if ending and rules.rests_on_a_queen(board, ending) else ending


def goes_on(referee: "Referee", game: Game, *, pressed: bool = False) -> bool:
    """Whether a game that was stopped has had a move and its reply since."""
    tracked = referee.tracked
    if tracked.stage is not Stage.PLAYING or tracked.leaving:
        return False
    needed = 1 if pressed and game.record.adjourned else 2
    is_continued = game.sheet.shared_with(tracked.moves) == game.plies
    return is_continued and tracked.settled >= game.plies + needed


def go_on(referee: "Referee", game: Game) -> None:
    game.reopen()
    referee.stand(game)
    follow_play(referee, game, referee.tracked)
    referee.save()
