"""Makes a game's record from its PGN, with as much as the tags and the clocks can tell."""

import re
import unicodedata
from contextlib import suppress
from datetime import date
from functools import lru_cache

import chess
from msgspec import Struct
from msgspec.structs import replace

from boardctl.errors import BoardctlError
from boardctl.formats.pgn_reader import BadGameError, legal_moves, setup_of
from boardctl.formats.pgn_text import GameText, result_in
from boardctl.importing.identity import key_of
from boardctl.model.computer import ADAPTIVE, TOP_LEVEL, ComputerSide, level_name
from boardctl.model.events import Seconds
from boardctl.model.game import DRAW, GameRecord, Origin, Ply, Reason, Result
from boardctl.model.rules import proved_ending
from boardctl.model.seats import UNNAMED, SeatIndex, folded, tidied_name
from boardctl.model.time_control import NO_CLOCK, allowance_of, spelled, with_odds_exchanged

_KEPT_TAGS = (
    "Event Site Round Board Time UTCDate UTCTime StartTime EndTime Link"
    " WhiteElo BlackElo WhiteTitle BlackTitle WhiteTeam BlackTeam WhiteFideId BlackFideId"
).split()
_MAX_TAG = 255  # as in the standard
_NOBODY = frozenset(["", "nn", "n.n", "anonymous", "unknown", *map(folded, UNNAMED)])
_TIME = re.compile(r"\[%(clk|emt)\s+(?:(\d{1,3}):)?(\d{1,3}):(\d\d?(?:\.\d+)?)\s*\]")
_SHORTEST = re.compile(r"([NBRQK]x?|[a-h]x)?[a-h][1-8]")
_BROKEN_OFF = re.compile(r"\{\s*(Incomplete:|Play\s+went\s+on\s+with)")
_LEVELS = {level_name(level): level for level in range(ADAPTIVE, TOP_LEVEL + 1)}


class Arrival(Struct, frozen=True):
    """A game that has no id, match or round yet. Its seats are in the order of `players`."""

    game: GameRecord
    players: tuple[str, str]
    computer: int | None = None  # the level of the second seat, if that is a board's computer
    match: int | None = None  # where the earlier games of this pair and event went

    @property
    def names(self) -> tuple[str, str]:
        return self.players[self.game.white], self.players[1 - self.game.white]

    @property
    def event(self) -> str:
        assert self.game.imported
        return self.game.imported.tags["Event"]

    def reseated(self) -> "Arrival":
        control = with_odds_exchanged(self.game.time_control)
        game = replace(self.game, white=1 - self.game.white, time_control=control)
        return replace(self, game=game, players=(self.players[1], self.players[0]))


def arrival_from(text: GameText) -> Arrival:
    """Raises BadGameError."""
    tags, setup, result = text.tags, setup_of(text), _result(text)
    board, control = setup.board(), _time_control(tags)
    plies = _plies(text, board, control)
    names, (day, date_tag) = names_in(text), _date(tags)
    kept = {"Event": "?", "Site": "?", "Round": "?"}
    kept |= {name: value for name in _KEPT_TAGS if (value := _tidied(tags.get(name.lower())))}
    kept |= {"Date": date_tag} if date_tag else {}
    if control == NO_CLOCK and tags.get("timecontrol") != "-":
        kept["TimeControl"] = _tidied(tags.get("timecontrol")) or "?"
    game = GameRecord(
        0, 0, 0, 0, "a", setup, control, day, plies,
        incomplete=bool(_BROKEN_OFF.search(text.comments.get(len(plies), ""))),
        over=True,
        result=result,
        reason=_reason(board, result, tags.get("termination", "").lower()),
        computer=_computer(tags, names),
    )  # fmt: skip
    arrival = Arrival(replace(game, imported=Origin(key_of(game, names, kept), kept)), names)
    if side := game.computer:
        arrival = arrival.reseated() if side.is_white else arrival
        return replace(arrival, computer=_LEVELS[arrival.players[1]])
    return arrival


def names_in(text: GameText) -> tuple[str, str]:
    """White's and Black's, as a board can show them and tell them apart."""
    white, black = (tidied_name(text.tags.get(side, "")) for side in ("white", "black"))
    if white not in UNNAMED and folded(white).strip("?-., ") in _NOBODY:
        white = UNNAMED[black == UNNAMED[0]]
    if black not in UNNAMED and folded(black).strip("?-., ") in _NOBODY:
        black = UNNAMED[white != UNNAMED[1]]
    if folded(white) == folded(black):  # namesakes, who cannot be one player
        black = tidied_name(f"{black[:50]} (Black)")
    return white, black


def _tidied(value: str | None) -> str:
    if not value:
        return ""
    words = " ".join(unicodedata.normalize("NFC", value).split())
    return "".join(filter(str.isprintable, words))[:_MAX_TAG].strip()


def _result(text: GameText) -> Result:
    tagged = result_in(text.tags.get("result", ""))
    if "*" not in (tagged, text.result) and tagged != text.result:
        raise BadGameError(text.line, f"its tag says {tagged}, but its moves end in {text.result}")
    return text.result if tagged == "*" else tagged


def _reason(board: chess.Board, result: Result, termination: str) -> Reason | None:
    if result == "*":
        return None
    ending = proved_ending(board)
    if ending and ending.result == result:
        return ending.reason
    if re.search(r"time forfeit|on time|timeout", termination):
        return "time, no mating material" if result == DRAW else "time"
    return "resignation" if "resignation" in termination else "players"


def _date(tags: dict[str, str]) -> tuple[str | None, str | None]:
    """The day, or else what the tag says: 1992.??.?? is no day, and 01/02/2024 could be two."""
    for name in ("date", "utcdate"):
        written = tags.get(name, "").strip()
        numbers = None
        if found := re.fullmatch(r"(\d{4})[-./](\d\d?)[-./](\d\d?)", written):
            numbers = list(map(int, found.groups()))
        elif found := re.fullmatch(r"(\d\d?)([-./])(\d\d?)[-./](\d{4})", written):
            first, second = int(found[1]), int(found[3])
            if found[2] == "." or first > 12 or first == second:
                numbers = [int(found[4]), second, first]
            elif second > 12:
                numbers = [int(found[4]), first, second]
        with suppress(ValueError):
            if numbers:
                return date(*numbers).isoformat(), None
    written = _tidied(tags.get("date"))
    return None, written if written.strip("?.") else None


def _time_control(tags: dict[str, str]) -> str:
    def of(side: str) -> str:
        periods = tags.get(f"{side}timecontrol", "?").split(":")
        for index, delay in enumerate(tags.get(f"{side}delay", "").split(":")[: len(periods)]):
            if found := re.fullmatch(r"(\d+) (simple|Bronstein)", delay):
                periods[index] += f" {'d' if found[2] == 'simple' else 'b'}{found[1]}"
        return ":".join(periods)

    has_odds = "whitetimecontrol" in tags and "blacktimecontrol" in tags
    written = f"{of('white')} vs {of('black')}" if has_odds else of("")
    if re.fullmatch(r"(1?\d|2\d|[1-9]0\+30)(\+\d+)?", written) and not _is_in_seconds(tags):
        return NO_CLOCK  # people write 5+3 and 90+30 for minutes, where PGN means seconds
    try:
        return spelled(written, "s")
    except BoardctlError:
        return NO_CLOCK


def _is_in_seconds(tags: dict[str, str]) -> bool:
    is_from_a_board = re.fullmatch(r"Match \d+", tags.get("event", ""))
    return bool(is_from_a_board or re.search(r"lichess|chess\.com", tags.get("site", ""), re.I))


def _plies(text: GameText, board: chess.Board, control: str) -> tuple[Ply, ...]:
    plies: list[Ply] = []
    for number, move in enumerate(legal_moves(text, board), 1):
        clock, took = _times(text.comments[number]) if number in text.comments else (None, None)
        if took is None and clock is not None and number > 2:
            before = plies[-2].clock
            gained = _gained(control, int(board.turn == chess.BLACK), (number + 1) // 2)
            if before is not None and gained is not None:
                took = max(0.0, round(before + gained - clock, 1))
        written = text.moves[number - 1] if number < len(text.moves) else ""  # the last may win
        plies.append(Ply(move.uci(), _san_and_push(board, move, written), 0.0, clock, took))
    return tuple(plies)


def _san_and_push(board: chess.Board, move: chess.Move, written: str) -> str:
    """Most moves are written as SAN has them, and working that out anew is a third of the time."""
    if not _SHORTEST.fullmatch(written) or ("x" in written) != board.is_capture(move):
        return board.san_and_push(move)
    board.push(move)
    return written + "+" * board.is_check()


def _times(comment: str) -> tuple[Seconds | None, Seconds | None]:
    """What was left on the clock, and what the move took."""
    found = {
        kind: round(3600 * int(hours or 0) + 60 * int(minutes) + float(seconds), 3)
        for kind, hours, minutes, seconds in _TIME.findall(comment)
    }
    return found.get("clk"), found.get("emt")


@lru_cache(maxsize=1024)
def _gained(control: str, seat: SeatIndex, move: int) -> Seconds | None:
    """What the clock was given for a player's move. A delay hides how long that took."""
    allowance = allowance_of(control, seat)
    if allowance is None:
        return None
    (_, granted_before), (period, granted) = allowance.after(move - 1), allowance.after(move)
    return period.increment + granted - granted_before if period.kind == "+" else None


def _computer(tags: dict[str, str], names: tuple[str, str]) -> ComputerSide | None:
    """Only another board's. To this one, any other program is a player like the rest."""

    def count(name: str) -> int:
        return int(tags[name]) if re.fullmatch(r"[0-9]{1,6}", tags.get(name, "")) else 0

    for side, name in zip(("white", "black"), names, strict=True):
        is_program = tags.get(f"{side}type") == "program" and name in _LEVELS
        if is_program and 1 <= (level := count("computerlevel")) <= TOP_LEVEL:
            return ComputerSide(level, side == "white", count("hints"), count("takebacks"))
    return None
