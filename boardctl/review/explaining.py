"""Says why a move was a fault. Every claim is about the board, or about a line that is given."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import chess

from boardctl.review import marks
from boardctl.review.habits import habit_in
from boardctl.review.lines import WORTH_WINNING, Line, Step
from boardctl.review.material import VALUES, balance, exchange
from boardctl.review.motifs import Tactic, allowed_by, tactics_in
from boardctl.review.points import point_of
from boardctl.review.wording import counted, piece_on

LONGEST_TOLD = 5  # plies; nobody follows more in a sentence
CLEARLY_WINNING = 300  # centipawns
HOLDING = -100
# Material that the score does not bear out was given for something, and is not the reason.
CENTIPAWNS_A_POINT = 45
MORE_THAN_A_PAWN = 500

Reason = tuple[str, str]  # its kind, and the sentence after the move's name


@dataclass(frozen=True, slots=True)
class Choice:
    """A move that was played, beside the one that should have been. Scores are the mover's."""

    played: Step
    reply: Line
    better: Line
    before: int
    after: int

    @property
    def net(self) -> int:
        """What the move wins by the count, once it has been answered."""
        side = self.played.before.turn
        taken = balance(self.played.after, side) - balance(self.played.before, side)
        return taken - max(0, self.reply.kept)

    def bears_out(self, points: int) -> bool:
        drop = self.before - self.after
        if points == 1 and drop > MORE_THAN_A_PAWN:
            return False
        return points > 0 and drop >= CENTIPAWNS_A_POINT * min(points, 5)


def explained(choice: Choice, *, from_the_start: bool) -> Reason:
    """The kind of fault, and one or two sentences. Habits need a game that had an opening."""
    played, better = choice.played, choice.better.steps[0]
    if reason := _stalemate(choice) or _allowed_mate(choice):
        return reason[0], f"{played.san} {reason[1]}. {_advice(choice)}"
    if reason := _missed_mate(choice):
        return reason[0], f"{played.san} {reason[1]}."
    lost, missed = _lost_material(choice), _missed_material(choice)
    if lost and not (missed and choice.better.kept > -choice.net):
        return lost[0], f"{played.san} {lost[1]}. {_advice(choice, at_stake=True)}"
    if missed:
        return missed[0], f"{played.san} {missed[1]}."
    if from_the_start and (reason := habit_in(played, better)):
        return reason[0], f"{played.san} {reason[1]}. {_advice(choice)}"
    if not choice.reply.steps:
        return "other", f"{played.san} leaves too little to mate with. {_advice(choice)}"
    reply = choice.reply.steps[0]
    if point := point_of(reply, after=played):
        return "other", f"{played.san} is met by {reply.san}, {point}. {_advice(choice)}"
    if better.move.to_square != played.move.to_square and (point := point_of(better)):
        return "other", f"{played.san} misses {better.san}, {point}."
    return "other", f"{played.san} is met by {reply.san}. {_advice(choice)}"


def _advice(choice: Choice, *, at_stake: bool = False) -> str:
    better = choice.better
    if better.is_forced_win and better.steps[0].after.is_game_over():
        return f"{better.written(0)} would have won at once."
    if better.is_forced_win:
        return f"There was {_mate(better, choice.before)}."
    is_safe = at_stake and choice.before >= HOLDING and better.kept >= 0
    return f"{better.written(0)} was {'safe' if is_safe else 'better'}."


def _stalemate(choice: Choice) -> Reason | None:
    steps = [choice.played, *choice.reply.played_out[:LONGEST_TOLD]]
    if not steps[-1].after.is_stalemate() or choice.after:
        return None
    words = "is stalemate"
    if steps[1:]:
        words = f"allows stalemate by {' '.join(step.san for step in steps[1:])}"
    cost = "throws away the win" if choice.before >= CLEARLY_WINNING else "is a draw"
    return "stalemate", f"{words}, which {cost}"


def _allowed_mate(choice: Choice) -> Reason | None:
    if not choice.reply.is_forced_win:
        return None
    kind = "backRankMate" if _is_back_rank(choice.reply, -choice.after) else "mate"
    return kind, f"allows {_mate(choice.reply, -choice.after)}"


def _missed_mate(choice: Choice) -> Reason | None:
    if not choice.better.is_forced_win:
        return None
    return "missedMate", f"misses {_mate(choice.better, choice.before)}"


def _is_told_whole(line: Line, score: int) -> bool:
    is_as_long_as_promised = len(line.steps) == 2 * (marks.mate_in(score) or 0) - 1
    is_short = len(line.steps) <= LONGEST_TOLD
    return is_as_long_as_promised and is_short and line.steps[-1].after.is_game_over()


def _is_back_rank(line: Line, score: int) -> bool:
    motifs = (tactic.motif for tactic in tactics_in(line))
    return _is_told_whole(line, score) and "backRankMate" in motifs


def _mate(line: Line, score: int) -> str:
    end, moves = line.steps[-1].after, marks.mate_in(score)
    if not _is_told_whole(line, score):
        ending = "mate" if end.uci_variant == "chess" else "win"
        return f"a forced {ending}, starting with {line.written(0)}"
    if _is_back_rank(line, score):
        name = "a back-rank mate"
    elif not end.is_variant_end():
        name = f"mate in {moves}"
    else:
        name = "the third check" if end.uci_variant == "3check" else "a king's walk to the hill"
    return f"{name}: {line.written(LONGEST_TOLD)}"


def _lost_material(choice: Choice) -> Reason | None:
    played, reply = choice.played, choice.reply
    cost = min(-choice.net, choice.better.kept - choice.net)
    if not reply.steps or not choice.bears_out(cost):
        return None
    if reason := _bad_swap(choice):
        return reason
    if tactic := _telling(allowed_by(played, reply), reply):
        if tactic.motif != "hangingPiece":
            return tactic.motif, f"allows {reply.written(tactic.step)}, {tactic.words}"
        piece = piece_on(played.after, reply.steps[0].move.to_square)
        return tactic.motif, f"leaves {piece} hanging, and {reply.written(0)} takes it"
    if trade := _trade(reply, first=played):
        return "lostMaterial", f"loses {trade} to {_written(reply)}{_why_not(reply)}"
    return None


def _bad_swap(choice: Choice) -> Reason | None:
    """A capture that costs more than it takes, when both sides go on taking on that square."""
    played = choice.played
    square = played.move.to_square
    if not played.taken or played.move.promotion or choice.reply.steps[0].move.to_square != square:
        return None
    _, fallen = exchange(played.after, square)
    given, taken = fallen[::2], [played.taken, *fallen[1::2]]
    cost, worth = (sum(VALUES[piece] for piece in pieces) for pieces in (given, taken))
    if not 0 < cost - worth <= 1 - choice.net:
        return None
    return "badSwap", f"is a bad swap: {counted(given)} ({cost}) for {counted(taken)} ({worth})"


def _missed_material(choice: Choice) -> Reason | None:
    better = choice.better
    missed = min(better.kept, better.kept - choice.net)
    if not choice.bears_out(missed):
        return None
    if missed >= WORTH_WINNING and (tactic := _telling(tactics_in(better), better)):
        return "missedTactic", f"misses {better.written(tactic.step)}, {tactic.words}"
    if trade := _trade(better):
        return "missedTactic", f"misses {_written(better)}, which wins {trade}{_why_not(better)}"
    return None


def _telling(tactics: Sequence[Tactic], line: Line) -> Tactic | None:
    return next((each for each in tactics if each.wins and _can_be_told(line, each.step)), None)


def _can_be_told(line: Line, last: int) -> bool:
    return last < LONGEST_TOLD and line.leaves_no_choice(last)


def _written(line: Line) -> str:
    """Up to its last capture."""
    last = max((index for index, step in enumerate(line.played_out) if step.taken), default=0)
    return line.written(last)


def _why_not(line: Line) -> str:
    return ", as {} is met by {}".format(*(s.san for s in line.why_not)) if line.why_not else ""


def _trade(line: Line, first: Step | None = None) -> str | None:
    """Such as "a rook for a bishop", if the line is short and plain, and that is the end of it."""
    steps, loser = [*filter(None, [first]), *line.played_out], not line.steps[0].before.turn
    is_given_back = line.kept < line.gain - (line.gain > WORTH_WINNING)
    has_promotion = any(step.move.promotion for step in steps)
    is_plain = line.ends_quietly() and _can_be_told(line, len(line.steps) - 1)
    if is_given_back or has_promotion or not is_plain:
        return None
    lost = Counter(step.taken for step in steps if step.taken and step.before.turn != loser)
    won = Counter(step.taken for step in steps if step.taken and step.before.turn == loser)
    lost, won = lost - won, won - lost
    for one, other in ((chess.KNIGHT, chess.BISHOP), (chess.BISHOP, chess.KNIGHT)):
        even = min(lost[one], won[other])
        lost[one] -= even
        won[other] -= even
    sides = [list(side.elements()) for side in (lost, won)]
    if sum(map(VALUES.__getitem__, sides[0])) <= sum(map(VALUES.__getitem__, sides[1])):
        return None
    return " for ".join(map(counted, filter(None, sides)))
