"""Time controls, read as people type them and written in one spelling."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, TypeAlias

from boardctl.errors import InvalidInputError
from boardctl.model.events import Seconds

NO_CLOCK = "none"
PRESETS = {
    "Bullet": ("1+0", "2+1"),
    "Blitz": ("3+0", "3+2", "5+0", "5+3"),
    "Rapid": ("10+0", "10+5", "15+10", "25+10"),
    "Classical": ("30+20", "60+30", "90+30", "40/90+30, 30+30"),
}
MAX_TEXT = 120
MAX_PERIODS = 4
MAX_SECONDS = 24 * 3600
# A bare number this large is as likely to be PGN's seconds as minutes.
AMBIGUOUS_MINUTES = 180
LONGEST_USUAL_INCREMENT = 60

Bonus: TypeAlias = Literal["+", "d", "b"]  # Fischer increment, simple delay, Bronstein

_UNITS = {"h": 3600, "m": 60, "s": 1}
_SECONDS_UNIT = r"s(?:ec(?:ond)?s?)?"
_AMOUNT = re.compile(rf"(\d*\.?\d+)(h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|{_SECONDS_UNIT})?", re.A)
_PERIOD = re.compile(
    r"(?:(?P<moves>\d+)/|(?:g|sd)/?)?(?P<base>[\d.][\d.a-z]*?)"
    r"(?:;?(?P<kind>\+|\||inc(?:rement)?|d(?:elay)?|b(?:ronstein)?)/?"
    rf"(?P<bonus>\d+)(?:{_SECONDS_UNIT})?(?P<suffix>d(?:elay)?|b(?:ronstein)?|inc(?:rement)?)?)?",
    re.A,
)
_NAMES = {"bullet": "1+0", "blitz": "5+0", "rapid": "15+10", "classical": "90+30"}


@dataclass(frozen=True, slots=True)
class Period:
    seconds: int
    moves: int | None = None  # None lasts for the rest of the game
    kind: Bonus = "+"
    bonus: int = 0

    def __str__(self) -> str:
        minutes, seconds = divmod(self.seconds, 60)
        base = str(minutes) if minutes < AMBIGUOUS_MINUTES else f"{minutes}m"
        base = f"{self.seconds}s" if seconds else base
        bonus = f"+{self.bonus}" if self.kind == "+" else f" {self.kind}{self.bonus}"
        return f"{self._moves_prefix}{base}{bonus}"

    @property
    def pgn(self) -> str:
        increment = f"+{self.increment}" if self.increment else ""
        return f"{self._moves_prefix}{self.seconds}{increment}"

    @property
    def increment(self) -> int:
        return self.bonus if self.kind == "+" else 0

    @property
    def in_words(self) -> str:
        minutes, seconds = divmod(self.seconds, 60)
        amounts = ((minutes, "minute"), (seconds, "second"))
        base = " ".join(_counted(*amount) for amount in amounts if amount[0]) or "no time"
        moves = f" for {self.moves} moves" if self.moves else ""
        each = _counted(self.bonus, "second")
        bonus = {
            "+": f", plus {each} a move",
            "d": f", with a delay of {each}",
            "b": f", with a Bronstein delay of {each}",
        }
        return base + moves + (bonus[self.kind] if self.bonus else "")

    @property
    def _moves_prefix(self) -> str:
        return f"{self.moves}/" if self.moves else ""


@dataclass(frozen=True, slots=True)
class Allowance:
    """One player's periods. A last period that counts moves repeats, as in PGN."""

    periods: tuple[Period, ...]

    def __str__(self) -> str:
        return ", ".join(map(str, self.periods))

    def after(self, moves: int) -> tuple[Period, Seconds]:
        """The period in force after this many moves, and the time of all periods begun."""
        granted = 0
        for period in self.periods:
            granted += period.seconds
            if period.moves is None or moves < period.moves:
                return period, granted
            moves -= period.moves
        assert period.moves
        return period, granted + period.seconds * (moves // period.moves + 1)

    @property
    def start(self) -> Seconds:
        first = self.periods[0]
        return first.seconds + first.increment or first.bonus


@lru_cache(maxsize=64)
def allowances(text: str, bare: Literal["m", "s"] = "m") -> tuple[Allowance, ...]:
    """Nothing for no clock, one allowance for both players, or two for time odds.

    `bare` is the unit of a base time written without one.
    """
    try:
        if len(text) > MAX_TEXT:
            raise ValueError(f"longer than {MAX_TEXT} characters")
        plain = text.strip().lower().replace("½", ".5").replace("¼", ".25")
        if plain in (NO_CLOCK, "no clock", "off", "-", "?"):
            return ()
        sides = re.split(r"\s+vs?\.?\s+", _NAMES.get(plain, plain))
        if len(sides) > 2:
            raise ValueError("time odds take two time controls")
        return tuple(dict.fromkeys(_allowance(side, bare) for side in sides))
    except ValueError as error:
        raise InvalidInputError(f"time control {text[:40]!r}: {error}") from None


def spelled(text: str, bare: Literal["m", "s"] = "m") -> str:
    """The one spelling that is stored and shown."""
    return " vs ".join(map(str, allowances(text, bare))) or NO_CLOCK


def in_words(text: str) -> str:
    """What a time control was taken to mean."""
    sides = ["; then ".join(p.in_words for p in side.periods) for side in allowances(text)]
    if len(sides) == 2:
        return f"First player: {sides[0]}. Second player: {sides[1]}."
    return f"Each player: {sides[0]}." if sides else "No clock."


def with_odds_exchanged(text: str) -> str:
    return " vs ".join(map(str, reversed(allowances(text)))) or NO_CLOCK


def allowance_of(text: str, player: int) -> Allowance | None:
    sides = allowances(text)
    return sides[player % len(sides)] if sides else None


def _counted(number: int, unit: str) -> str:
    return f"{number} {unit}{'' if number == 1 else 's'}"


def _allowance(text: str, bare: str) -> Allowance:
    if bare == "m":
        _refuse_if_ambiguous(text)
    if re.match(r"\d+,\d", text):
        raise ValueError("write a decimal with a point, as in 0.5+0")
    parts = re.split(r"(?:,?\s*\bthen\b|[,:]|;(?!\s*[dbi+])|\s(?=sd))\s*", text)
    periods = tuple(_period(part, bare) for part in parts)
    if len(periods) > MAX_PERIODS:
        raise ValueError(f"more than {MAX_PERIODS} periods")
    *earlier, last = periods
    if any(period.moves is None for period in earlier):
        raise ValueError("each period but the last needs its moves, as in 40/90+30, 30+30")
    if parts[-1].startswith(("sd", "g")) and not any(period.bonus for period in earlier):
        # US Chess writes the delay or increment once, at the end, for the whole game.
        periods = tuple(replace(period, kind=last.kind, bonus=last.bonus) for period in periods)
    return Allowance(periods)


def _refuse_if_ambiguous(text: str) -> None:
    if re.fullmatch(r"\d+:\d\d(\D.*)?", text):
        raise ValueError("hours or minutes? Write it as 1h30m or 1m30s")
    slashed = re.fullmatch(r"(\d+)\s*/\s*(\d+)", text, re.A)
    if slashed and int(slashed[2]) <= LONGEST_USUAL_INCREMENT:
        first, second = slashed.groups()
        raise ValueError(
            f"minutes and increment, or moves in so many minutes? Write {first}+{second}"
            f" or {first}/{second}m"
        )
    spaced = re.fullmatch(rf"(\d+)\s*m(?:in(?:ute)?s?)?\s*(\d+)\s*{_SECONDS_UNIT}", text, re.A)
    if spaced and text != f"{spaced[1]}m{spaced[2]}s":
        first, second = spaced.groups()
        raise ValueError(
            f"are the seconds an increment? Write {first}+{second} or {first}m{second}s"
        )


def _period(text: str, bare: str) -> Period:
    found = _PERIOD.fullmatch("".join(text.split()))
    if not found or _AMOUNT.sub("", found["base"]) or re.search(r"\d\s+\d", text):
        raise ValueError("write it like 5+3, 10 min, 5 d3, 40/90+30, 30+30 or none")
    amounts = _AMOUNT.findall(found["base"])
    if not amounts[-1][1]:
        if len(amounts) > 1 or (bare == "s" and found["kind"] == "|"):
            raise ValueError("give the unit, as in 5m+3 or 1h30m")
        if bare == "m" and float(amounts[0][0]) >= AMBIGUOUS_MINUTES:
            raise ValueError(f"minutes or seconds? Write {amounts[0][0]}m or {amounts[0][0]}s")
    seconds = round(sum(float(number) * _UNITS[unit[:1] or bare] for number, unit in amounts))
    letter = (found["suffix"] or found["kind"] or "+")[0]
    bonus = int(found["bonus"] or 0)
    kind: Bonus = "d" if letter == "d" and bonus else "b" if letter == "b" and bonus else "+"
    if kind == "d" and not seconds:
        kind = "b"  # the same, but with time to show
    period = Period(seconds, int(found["moves"]) if found["moves"] else None, kind, bonus)
    if period.moves is not None and period.moves < 2:
        raise ValueError("a period needs two moves or more; half a minute is 30s")
    if not seconds + bonus or max(seconds, bonus) > MAX_SECONDS:
        raise ValueError("the time must be more than nothing and at most 24 hours")
    return period
