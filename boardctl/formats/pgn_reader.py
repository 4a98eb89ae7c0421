"""Reads games from PGN, to review or for the simulated hands to play."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TextIO, cast, get_args

import chess
import chess.pgn

from boardctl.errors import BoardctlError, InvalidInputError
from boardctl.model.game import GameRecord, Ply, Result
from boardctl.model.seats import MAX_NAME
from boardctl.model.setup import ORTHODOX_START, VARIANT_NAMES, Setup, variant_named

MAX_GAME_CHARACTERS = 1 << 20
MAX_PLIES = 10_000
_TAGS = {tag.lower(): tag for tag in ("Variant", "FEN", "Result", "White", "Black")}


@dataclass(frozen=True, slots=True)
class PgnGame:
    setup: Setup
    moves: tuple[chess.Move, ...]
    result: Result
    names: tuple[str, str] = ("White", "Black")

    def record(self) -> GameRecord:
        """Of no match, and with the id 0."""
        board = self.setup.board()
        plies = tuple(Ply(move.uci(), board.san_and_push(move), 0.0) for move in self.moves)
        return GameRecord(0, 0, 0, 0, "a", self.setup, plies=plies, over=True, result=self.result)


_NO_GAME = PgnGame(Setup(), (), "*")  # text with neither tags nor moves


class _CountedLines(io.TextIOBase):
    def __init__(self, text: TextIO) -> None:
        self._text = text
        self.number = 0
        self.budget = MAX_GAME_CHARACTERS

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        line = self._text.readline(self.budget + 1)
        self.number += bool(line)
        self.budget -= len(line)
        if self.budget < 0:
            raise InvalidInputError(f"a game is longer than {MAX_GAME_CHARACTERS} characters")
        if "\0" in line:
            raise InvalidInputError("not UTF-8 text; save it as UTF-8")
        return line


class _MainLine(chess.pgn.BaseVisitor[PgnGame | BoardctlError | None]):
    def __init__(self, lines: _CountedLines, name: str) -> None:
        self._lines, self._name = lines, name
        self._tags = chess.pgn.Headers({})
        self._setup = Setup()
        self._has_tags = False
        self._moves: list[chess.Move] = []
        self._error: BoardctlError | None = None

    def begin_headers(self) -> chess.pgn.Headers:
        return self._tags

    def visit_header(self, tagname: str, tagvalue: str) -> None:
        self._has_tags = True
        if tag := _TAGS.get(tagname.lower()):
            self._tags[tag] = tagvalue.strip()

    def end_headers(self) -> chess.pgn.SkipType | None:
        try:
            self._setup = _setup_of(self._tags)
        except (ValueError, BoardctlError) as error:
            self.handle_error(error)
            return chess.pgn.SKIP
        self._tags["Variant"] = VARIANT_NAMES[self._setup.variant]
        self._tags["FEN"] = self._setup.board().fen()
        return None

    def begin_variation(self) -> chess.pgn.SkipType:
        return chess.pgn.SKIP

    def visit_move(self, board: chess.Board, move: chess.Move) -> None:
        if not move:
            self.handle_error(ValueError("a null move cannot be played on a board"))
        self._moves.append(move)

    def begin_parse_san(self, board: chess.Board, san: str) -> chess.pgn.SkipType | None:
        if len(self._moves) < MAX_PLIES:
            return None
        self.handle_error(ValueError(f"the game is longer than {MAX_PLIES} plies"))
        return chess.pgn.SKIP

    def visit_result(self, result: str) -> None:
        self._tags.setdefault("Result", result)

    def handle_error(self, error: Exception) -> None:
        self._error = self._error or InvalidInputError(
            f"{self._name}:{self._lines.number}: {error}"
        )

    def result(self) -> PgnGame | BoardctlError | None:
        result = self._tags.get("Result", "*").replace("½", "1/2")
        known = cast(Result, result) if result in get_args(Result) else "*"
        if self._error or not (self._moves or self._has_tags):
            return self._error or _NO_GAME
        names = self._name_of("White"), self._name_of("Black")
        return PgnGame(self._setup, tuple(self._moves), known, names)

    def _name_of(self, side: str) -> str:
        """Without what would act on a terminal."""
        name = "".join(filter(str.isprintable, self._tags.get(side, "")))[:MAX_NAME]
        return name if name.strip("?") else side


def read_games(
    text: TextIO, name: str, *, also_without_moves: bool = False
) -> Iterator[PgnGame | BoardctlError]:
    """Each game that has a move, or what is wrong with it, so that one does not stop the rest."""
    lines, found = _CountedLines(text), False
    try:
        while game := chess.pgn.read_game(
            cast(TextIO, lines), Visitor=lambda: _MainLine(lines, name)
        ):
            lines.budget = MAX_GAME_CHARACTERS
            is_wanted = also_without_moves and game is not _NO_GAME
            if isinstance(game, BoardctlError) or game.moves or is_wanted:
                found = True
                yield game
    except BoardctlError as error:
        yield InvalidInputError(f"{name}:{lines.number}: {error}")
        return
    if not found:
        yield InvalidInputError(f"{name}: no game with a move; is it PGN?")


def _setup_of(tags: chess.pgn.Headers) -> Setup:
    variant = variant_named(tags.get("Variant") or "standard")
    if "FEN" not in tags:
        return Setup(variant)
    fen = tags["FEN"]
    if variant == "standard" and _is_chess960(fen):
        variant = "chess960"
    return Setup.from_fen(variant, fen)


def _is_chess960(fen: str) -> bool:
    """Many files say so only by their position, or by its castling rights."""
    board = chess.Board(" ".join(fen.split()), chess960=True)
    number = chess.BaseBoard(board.board_fen()).chess960_pos()
    return number not in (None, ORTHODOX_START) or board.has_chess960_castling_rights()
