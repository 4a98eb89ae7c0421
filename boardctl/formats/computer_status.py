"""The parts of the status that are about playing the computer."""

from msgspec import to_builtins

from boardctl.core.snapshot import ComputerView, Snapshot
from boardctl.formats.answers import ComputerReport, Offer, OpponentReport
from boardctl.formats.words import dotted
from boardctl.model.match import Match


def opponent_report(match: Match) -> OpponentReport | None:
    if match.computer is None:
        return None
    colour = ("black", "white")[match.next_white] if match.keep_colours else "alternate"
    return OpponentReport(match.computer.level, colour)


def computer_report(view: Snapshot) -> ComputerReport | None:
    computer, side = view.computer, view.game and view.game.computer
    if not computer or not side:
        return None
    answers = computer.question.answers if computer.question else ()
    return ComputerReport(
        is_white=side.is_white,
        thinking=computer.thinking,
        hint=computer.hint.uci if computer.hint else None,
        declined_draw=computer.declined_draw,
        answers=tuple(Offer(label, to_builtins(command)) for label, command in answers),
    )


def headline(computer: ComputerView) -> str:
    """Empty while the player is simply to move."""
    if computer.question:
        return computer.question.title
    if computer.carry_out:
        return f"Move for the computer: {computer.carry_out}"
    if computer.thinking:
        return "The computer is thinking"
    declined = "The computer declines the draw" if computer.declined_draw else None
    return dotted(declined, f"Hint: {computer.hint}" if computer.hint else None)
