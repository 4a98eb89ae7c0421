"""Keep several readings alive and let the switches choose among them."""

from collections.abc import Hashable
from operator import attrgetter, itemgetter

from chess import BB_ALL, scan_forward

from boardctl.core.events import End, Seconds, Squares
from boardctl.core.reading import costs, growth, pace
from boardctl.core.reading.candidate import Alternative, Candidate
from boardctl.core.reading.doubts import difference
from boardctl.core.reading.evidence import return_refund, slide_to, stray_piece
from boardctl.core.reading.growth import Proposal
from boardctl.core.reading.switches import Change, Switches

WIDTH = 48
# Effort counts the moves weighed and played for one event, and so bounds the time that it takes.
MOST_EFFORT = 200
MOST_EFFORT_ON_GUESSES = 90  # at each depth
ALWAYS_GROWN = 4
MOVES_AT_ONCE = 3  # an unseen move, its reply and the next may all come to light together
IN_FLIGHT: Seconds = 0.9  # a piece gone no longer than this is probably still in the hand
LATE_PRESS: Seconds = 0.7  # a press may trail the opponent's reply by this much
SQUARES_IN_A_MOVE = 3  # the piece, its victim, and a square on the way
RECENT_PLIES = 6
FROZEN_AFTER_PLIES = 80
MOST_ALTERNATIVES = 64

_by_total = attrgetter("total")
_by_hope = attrgetter("hope")


class Beam:
    """The readings still in the running, cheapest first. `best` is the one to show."""

    def __init__(self, candidates: list[Candidate], switches: Switches, now: Seconds) -> None:
        self.candidates = candidates
        self.best = candidates[0]
        self.floor = 0  # no ply up to this one can be taken back
        self.known_faults: Squares = 0
        self._switches = switches
        self._effort_began, self._effort = now, 0
        self._rank(now)

    def change(self, change: Change, now: Seconds) -> None:
        """Take in a change that has just been applied to the switches."""
        time, square = change
        switches, bit = self._switches, 1 << square
        before = switches.changed_before[square]
        is_closed = switches.closed & bit
        lapse = (costs.GAP if is_closed else costs.TRIP).at(time - before)
        if not is_closed:
            lapse += costs.LINGERING.at(time - before)
        rested_astray = not is_closed and time - before > costs.TRIP.end
        way_home = slide_to(square, switches) if is_closed else []
        undone: list[Candidate] = []
        for reading in self.candidates:
            agrees = reading.line.occupied & bit == is_closed
            if reading.excused & bit:
                _withdraw_excuse(reading, bit, agrees, was_untried=before <= switches.game_began)
            elif agrees:
                if not (reading.touched & bit and before <= reading.acted_at):
                    reading.cost += lapse
                    reading.refundable += lapse
                    if rested_astray and reading.wrong(switches) & switches.closed:
                        reading.cost += costs.TWO_ASTRAY
                if way_home:
                    reading.cost -= return_refund(reading, way_home, switches)
            elif reading.needs_reply and _lays_other_king_down(reading, bit, time):
                reading.needs_reply = False
            undone += growth.takebacks(reading, square, time, switches, self.floor)
            if not agrees and not is_closed and _was_put_down_last(reading, bit):
                reading.cost += costs.BRIEF_STAY.at(time - max(before, reading.acted_at))
        self.candidates = self.candidates + undone
        self._grow(now, bit)

    def wait(self, now: Seconds) -> None:
        """Time has passed, so a piece that is still missing may have landed unseen."""
        if now - self._switches.last_change >= IN_FLIGHT:
            self._grow(now, 0)
        else:
            self._rank(now)

    def press(self, now: Seconds, end: End) -> None:
        self._grow(now, 0, end)
        for reading in self.candidates:
            if reading.line.end_to_move != end:
                reading.cost += costs.PRESS_AGAIN if reading.is_pressed else 0.0
                reading.is_pressed = not reading.retreated and reading.line.ply > 0
                if reading.line.ply > 1:
                    reading.needs_reply = False
            elif _is_overdue(reading, now):
                reading.cost += costs.PRESS_WITHOUT_MOVE
        self._rank(now)

    def excuse(self, squares: Squares) -> None:
        for reading in self.candidates:
            reading.excused |= squares & (reading.line.occupied ^ self._switches.closed)

    def forbid_takebacks(self, floor: int) -> None:
        self.floor = floor
        self.candidates = [c for c in self.candidates if c.line.ply >= floor]

    def rivals(self) -> list[Candidate]:
        """The other readings of the same length that fit about as well as the best."""
        best = self.best
        limit = best.total + costs.DOUBT_WITHIN
        return [
            rival
            for rival in self.candidates
            if rival.total < limit
            and rival.line.ply == best.line.ply
            and rival.line.digest != best.line.digest
            and rival.line.far_end == best.line.far_end
        ]

    def alternatives(self) -> tuple[Alternative, ...]:
        """The other moves, old and new, that fit about as well as the best reading's."""
        others = (difference(self.best.line, rival.line) for rival in self.rivals())
        return (*self.best.alternatives, *(other for other in others if other is not None))

    def has_unshown_move(self) -> bool:
        """Whether a move that is too unlikely to show would explain the board much better."""
        cheapest = self.candidates[0]
        return cheapest.total < self.best.total - costs.DOUBT_WITHIN

    def freeze_old_moves(self) -> None:
        """Drop the readings that parted from the best long ago, keeping close ones as doubts."""
        best = self.best
        kept = []
        frozen = []
        for rival in self.candidates:
            age = best.line.ply - best.line.shared_plies(rival.line)
            behind = rival.total - best.total
            if age > FROZEN_AFTER_PLIES:
                frozen.append(rival)
            elif age <= RECENT_PLIES or behind < (
                costs.DOUBT_WITHIN
                if rival.line.position == best.line.position
                else costs.KEPT_LONG_WITHIN
            ):
                kept.append(rival)
        for rival in frozen:
            for reading in kept:
                _absorb(reading, rival, rival.total - best.total)
        self.candidates = kept

    def _grow(self, now: Seconds, focus: Squares, pressed: End | None = None) -> None:
        """Try the moves through `focus` on each reading, and then their replies."""
        if now != self._effort_began:
            self._effort_began, self._effort = now, 0
        self._price(now)
        wave = sorted(self.candidates, key=_by_hope)
        cheapest = min(map(_by_total, wave))
        grown = list(wave)
        for depth in range(MOVES_AT_ONCE):
            limit = cheapest + costs.KEPT_WITHIN
            proposals: list[Proposal] = []
            for rank, reading in enumerate(wave):
                if self._effort > MOST_EFFORT and rank >= ALWAYS_GROWN:
                    break
                seen = self._seen_moves(reading, now, BB_ALL if depth else focus)
                proposals += seen
                self._effort += len(seen) + bool(depth)
                if self._effort <= MOST_EFFORT_ON_GUESSES * (depth + 1):
                    proposals += self._guessed_moves(reading, now, focus, pressed, seen, limit)
            if not proposals:
                break
            proposals.sort(key=itemgetter(0))
            cheapest = min(cheapest, proposals[0].total)
            wave = [
                growth.play(proposal, self._switches, self.known_faults)
                for proposal in proposals[: WIDTH if self._effort <= MOST_EFFORT else ALWAYS_GROWN]
                if proposal.total < cheapest + costs.KEPT_WITHIN
            ]
            self._effort += len(wave)
            grown += wave
        self.candidates = grown
        self._prune(now)

    def _guessed_moves(
        self,
        reading: Candidate,
        now: Seconds,
        focus: Squares,
        pressed: End | None,
        seen: list[Proposal],
        limit: float,
    ) -> list[Proposal]:
        must_move = self._should_guess(reading, now, focus, pressed, seen)
        if must_move is None:
            return []
        reading.guessed_at = now
        steps = growth.unseen_steps(reading, self._switches, limit, must_move=must_move)
        self._effort += 1 + len(steps)
        return growth.guessed_moves(reading, steps, self._switches, now, limit)

    def _seen_moves(self, reading: Candidate, now: Seconds, focus: Squares) -> list[Proposal]:
        if not focus:
            return []
        switches = self._switches
        proposals = growth.seen_moves(reading, switches, now, focus)
        if not proposals and reading.line.board.promoted and reading.wrong(switches):
            return growth.underpromoted_moves(reading, switches, now, focus)
        return proposals

    def _should_guess(
        self,
        reading: Candidate,
        now: Seconds,
        focus: Squares,
        pressed: End | None,
        seen: list[Proposal],
    ) -> bool | None:
        """None if not; otherwise whether there is a sign that the player has finished a move.

        Guesses are many, so they are tried only when something calls for them.
        """
        switches, line = self._switches, reading.line
        if pressed is not None:
            return _is_overdue(reading, now) if line.end_to_move == pressed else None
        wrong = reading.wrong(switches)
        lifted = wrong & line.waiters
        if not focus:
            if reading.guessed_at > switches.last_change + IN_FLIGHT:
                return None
            return bool(lifted or (wrong & switches.closed and reading.excused & line.waiters))
        repliers = lifted | (reading.excused | switches.chattering) & line.waiters
        if not repliers or any(p.total == p.cost and not p.fit.landing_unseen for p in seen):
            return None
        arrivals = (focus | wrong) & switches.closed
        if arrivals and any(growth.reach(line, s) & arrivals for s in scan_forward(repliers)):
            return bool(lifted or arrivals & wrong)
        for square in scan_forward(wrong & line.movers if lifted else 0):
            if reading.guessed_at < switches.changed_at[square] + IN_FLIGHT < now:
                return False
        return None

    def _rank(self, now: Seconds) -> None:
        self._price(now)
        self._prune(now)

    def _price(self, now: Seconds) -> None:
        switches = self._switches
        is_busy = now - switches.last_change < pace.GUESS_REST
        for reading in self.candidates:
            wrong = reading.wrong(switches)
            if not wrong:
                reading.total = reading.hope = reading.cost
                reading.refundable = 0.0
                continue
            disagreement = reading.disagreement(wrong, switches, now)
            reading.total = reading.hope = reading.cost + disagreement
            if is_busy and wrong.bit_count() <= SQUARES_IN_A_MOVE:
                reading.hope -= reading.refundable + max(0.0, disagreement - costs.MOVE_UNDER_WAY)
            else:
                reading.refundable = 0.0

    def _prune(self, now: Seconds) -> None:
        ordered = sorted(self._without_bridges(now), key=_by_total)
        best = next((c for c in ordered if self._is_presentable(c, now)), None)
        limit = (best or ordered[0]).total + costs.KEPT_WITHIN
        kept: dict[Hashable, Candidate] = {}
        for reading in ordered:
            if reading is not best and (reading.hope > limit or len(kept) >= WIDTH):
                continue
            twin = kept.setdefault((reading.line.position, reading.excused), reading)
            if twin.hope > reading.hope:  # dearer now, but a slide under way may make it cheaper
                twin = kept.setdefault((reading.line.position, reading.excused, "hopeful"), reading)
            if twin is not reading:
                _absorb(twin, reading, reading.total - twin.total)
                if reading is best:
                    best = twin
        self.candidates = list(kept.values())
        self.best = best or ordered[0]

    def _without_bridges(self, now: Seconds) -> list[Candidate]:
        """The readings, less any that hides an illegal move behind a chain of unlikely ones."""
        best, switches = self.best, self._switches
        stray, cost = stray_piece(best, switches, now)
        if not stray:
            return self.candidates
        kept = []
        for reading in self.candidates:
            unexplained = reading.wrong(switches) & stray
            if not unexplained and reading.cost < best.cost + cost:
                reading.accounts_for = stray
            if (
                unexplained == stray
                or reading.accounts_for == stray
                or (unexplained and not reading.is_guess and not reading.needs_reply)
                or (reading.retreated and reading.line.ply < best.line.ply)
            ):
                kept.append(reading)
        return kept or [best]

    def _is_presentable(self, reading: Candidate, now: Seconds) -> bool:
        if reading.needs_reply:
            return False
        if reading.is_guess and not reading.is_pressed and now - reading.acted_at < IN_FLIGHT:
            return False
        return not (reading.is_guess and reading.wrong(self._switches) & self._switches.closed)


def _was_put_down_last(reading: Candidate, bit: Squares) -> bool:
    if reading.undoing is not None:
        return bool(reading.undoing.vacated & bit)
    return reading.line.step is not None and bool(reading.line.step.filled & bit)


def _is_overdue(reading: Candidate, now: Seconds) -> bool:
    """Whether a press by the player to move is too late to be for their previous move."""
    return reading.line.ply == 0 or reading.retreated or now - reading.acted_at > LATE_PRESS


def _withdraw_excuse(reading: Candidate, bit: Squares, agrees: bool, was_untried: bool) -> None:
    """The switch works after all."""
    reading.excused ^= bit
    if was_untried:
        reading.cost += costs.LANDING_UNSEEN - costs.LANDING_UNSEEN_UNTRIED
    if agrees and reading.is_guess and reading.touched & reading.line.occupied & bit:
        reading.is_guess = False
        reading.needs_reply = reading.needs_reply and reading.line.ply == 1


def _lays_other_king_down(reading: Candidate, bit: Squares, time: Seconds) -> bool:
    """If so, the king that left long before was not laid down, and did capture."""
    line = reading.line
    return bool(
        line.step is not None
        and line.step.swapped & line.kings
        and bit & line.kings & line.movers
        and time - reading.acted_at > pace.GUESS_SETTLED
    )


def _absorb(reading: Candidate, rival: Candidate, behind: float) -> None:
    """Remember a close rival's moves, now that it is no longer followed."""
    if behind >= costs.DOUBT_WITHIN or rival.line.digest == reading.line.digest:
        return
    other: Alternative | None = difference(reading.line, rival.line)
    if other is not None and other not in reading.alternatives:
        reading.alternatives = (*reading.alternatives, other)[-MOST_ALTERNATIVES:]
