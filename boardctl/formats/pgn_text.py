"""Splits PGN text into games, and each into its tags, its main line and its result.

python-chess's reader passes over what it does not know, so that German "Sf3" is the pawn's move f3,
and it ends a game at any blank line and nowhere else. Saved files need more care than that.
"""

import codecs
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import BinaryIO, TextIO

from boardctl.model.game import DRAW, Result

MAX_GAME_CHARACTERS = 1 << 20

_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2212"
_SCORE = r"(?:1/2|1\u20442|½|0?[.,]5|[01](?:[.,]0)?)"
_SCORES = rf"({_SCORE})\s?[-:{_DASHES}]\s?({_SCORE})"
_TAG = (
    r"\[\s*(?P<name>[A-Za-z]\w{0,60})(?:"
    r'\s*"(?P<exact>(?:[^"\\]|\\.){0,4000})"\s*\]'
    r'|\s*["“„](?P<loose>.{0,400}?)["”“]\s*(?:\]|$)'
    r"|\s+(?P<bare>[^\]\n]{0,400})\])"
)
_TOKEN = re.compile(
    r"(?P<comment>\{[^}]*\}?)"
    rf"|(?P<result>\*|(?!0\s?[-{_DASHES}]\s?0(?![.,]5))(?!1\.0[-{_DASHES}]0)"
    rf"(?:{_SCORES}|1/2|½)(?![\w/]))"
    r"|(?P<number>\d{1,9}\s?[.…]+)"
    r"|(?P<word>[^\s{}()\[;,$*]+)"
    rf"|(?P<tag>{_TAG})"
    r"|(?P<bracket>[()])"
    r"|;.*"
)
_NEXT_GAME = re.compile(r'\s*\[(Event|Site|Date|Round|White|Black|Result) "')
_MOVE = re.compile(
    r"(O-O(?:-O)?|[NBRQK]?[a-h]?[1-8]?[-x]?[a-h][1-8](?:=?[NBRQnbrq])?|--$|Z0)"
    r"(?:e\.?p\.?|ch|N|\W)*"
)
_PLAIN = str.maketrans(
    "♔♕♖♗♘♚♛♜♝♞\u00d7:" + _DASHES, "KQRBNKQRBNxx" + "-" * len(_DASHES), "♙♟\ufeff\u200b"
)
_REMARKS = frozenset(
    "e.p ep n tn d rr ch check mate checkmate stalemate white black resigns resigned wins won"
    " draw drawn agreed on time ff forfeit".split()
)
_RESULTS: dict[tuple[float, float], Result] = {(1, 0): "1-0", (0, 1): "0-1", (0.5, 0.5): DRAW}

codecs.register_error(
    "windows",
    lambda error: (
        (error.object[error.start : error.end].decode("cp1252", "replace"), error.end)
        if isinstance(error, UnicodeDecodeError)
        else ("", 0)
    ),
)


def decoded(file: BinaryIO, encoding: str | None = None) -> TextIO:
    """Sites write UTF-8, while the standard and ChessBase have Latin-1, and people join the two."""
    buffered = io.BufferedReader(file)  # type: ignore[type-var]
    if not encoding and buffered.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        encoding = "utf-16"
    return io.TextIOWrapper(buffered, encoding or "utf-8-sig", "replace" if encoding else "windows")


def result_in(text: str) -> Result:
    """Anything that is not plainly a win or a draw is no result."""
    text = text.strip()
    if text.lower() in ("1/2", "½", "draw", "=-="):
        return DRAW
    if found := re.match(rf"{_SCORES}(?![\d/])", text):
        white, black = (0.5 if score[-1] in "25½" else float(score[0]) for score in found.groups())
        return _RESULTS.get((white, black), "*")
    return "*"


@dataclass(slots=True)
class GameText:
    line: int = 0  # where it begins
    tags: dict[str, str] = field(default_factory=dict)  # by their names in lower case
    moves: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)  # of each move
    comments: dict[int, str] = field(default_factory=dict)  # by the plies before them
    result: Result = "*"  # after the moves
    fault: tuple[int, str] | None = None  # the first, with its line


class NotTextError(ValueError):
    pass


def game_texts(text: TextIO) -> Iterator[GameText]:
    """Words between games, such as a title, are passed over."""
    splitter = _Splitter()
    while line := text.readline(MAX_GAME_CHARACTERS + 1):
        if "\0" in line:
            yield from splitter.ended()
            raise NotTextError("not UTF-8 text; save it as UTF-8")
        yield from splitter.take(line)
    yield from splitter.ended()


class _Splitter:
    def __init__(self) -> None:
        self._line = 0
        self._after_blank = False
        self._begin()

    def _begin(self) -> None:
        self._game = GameText()
        self._size = self._depth = 0
        self._comment: list[str] | None = None  # one that is still open
        self._past_tags = False

    def ended(self) -> Iterator[GameText]:
        game = self._game
        if game.tags or game.moves:
            if self._comment is not None or self._depth:
                self._fail(f"a {'variation' if self._depth else 'comment'} is never closed")
            game.line = game.line or game.lines[0]
        if game.line:
            yield game
        self._begin()

    def take(self, line: str) -> Iterator[GameText]:
        self._line += 1
        self._size += len(line)
        if self._size > MAX_GAME_CHARACTERS and not _NEXT_GAME.match(line):
            self._fail(f"a game is longer than {MAX_GAME_CHARACTERS} characters")
            self._game.line = self._game.line or self._line
            self._past_tags = True
            return
        if self._comment is not None:
            if _NEXT_GAME.match(line):
                yield from self.ended()
            else:
                inside, closed, line = line.partition("}")
                self._comment.append(inside)
                if closed:
                    self._note("".join(self._comment))
                    self._comment = None
        elif line.startswith("%"):
            return
        yield from self._tokens(line)
        self._after_blank = line.isspace()

    def _tokens(self, line: str) -> Iterator[GameText]:
        for token in _TOKEN.finditer(line):
            kind, game = token.lastgroup, self._game
            if kind == "comment":
                if token[0].endswith("}"):
                    self._note(token[0])
                else:
                    self._comment = [token[0]]
            elif kind == "tag":
                yield from self._tag(token)
            elif kind == "bracket":
                self._depth = max(0, self._depth + (1 if token[0] == "(" else -1))
            elif self._depth:
                continue
            elif kind == "word":
                self._word(token[0])
            elif kind == "result":
                game.result = result_in(token[0])
                yield from self.ended()
            elif kind == "number" and self._after_blank and token[0] == "1." and game.moves[1:]:
                yield from self.ended()  # the next game has no tags, and this one no result

    def _tag(self, token: re.Match[str]) -> Iterator[GameText]:
        name = token["name"].lower()
        if self._past_tags or (self._after_blank and name in self._game.tags):
            if token["bare"] is not None and token.start():
                return  # a remark in square brackets, among the moves
            yield from self.ended()
        if not self._game.tags:
            self._begin()
            self._game.line = self._line
        value = token["exact"] or token["loose"] or token["bare"] or ""
        self._game.tags[name] = re.sub(r'\\(["\\])', r"\1", value) if "\\" in value else value

    def _word(self, word: str) -> None:
        game = self._game
        if move := _move_in(word):
            game.moves.append(move)
            game.lines.append(self._line)
            self._past_tags = True
        elif move is None and (game.tags or game.moves):
            self._fail(f"{word[:20]!r} is not a move in English algebraic notation")
            self._past_tags = True

    def _note(self, comment: str) -> None:
        if not self._depth:
            comments, plies = self._game.comments, len(self._game.moves)
            comments[plies] = comments.get(plies, "")[-1000:] + comment

    def _fail(self, cause: str) -> None:
        self._game.fault = self._game.fault or (self._line, cause)


@lru_cache(maxsize=8192)
def _move_in(word: str) -> str | None:
    """Nothing for a mark or a remark, and None for what may have been meant as a move."""
    word = word.translate(_PLAIN).lstrip(".…")
    word = re.sub(r"^[0oO]-?[0oO](-?[0oO])?", lambda o: "O-O-O" if o[1] else "O-O", word)
    word = re.sub(r"^[nrqk]", lambda piece: piece[0].upper(), word)
    if found := _MOVE.fullmatch(word):
        return found[1]
    is_harmless = not any(map(str.isalpha, word)) or word.lower().strip(".!") in _REMARKS
    return "" if is_harmless else None
