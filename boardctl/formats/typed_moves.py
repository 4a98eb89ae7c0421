"""Reads moves as people type them: SAN or UCI, in any case, with or without numbers and marks."""

import re
import unicodedata

import chess

from boardctl.errors import InvalidInputError
from boardctl.model.game import GameRecord
from boardctl.model.moves import board_after

MAX_LENGTH = 4000

_DASHES = "\N{HYPHEN}\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}"
_PLAIN = str.maketrans(
    f"♔♕♖♗♘♚♛♜♝♞{_DASHES}\N{MULTIPLICATION SIGN}:,;", "KQRBNKQRBN----xx  ", "♙♟!?+#()="
)
_FIRST_NUMBER = re.compile(r"\s*(\d{1,4})(?:\s*(\.[. ]*)|\s+)")
_NO_MOVE = re.compile(r"(?<!\S)\d+(?:\.+|(?!\S))|\.{2,}|e\.p\.?|\bep\b|(?:1-0|0-1|1.2-1.2|\*)\s*$")


def read_moves(game: GameRecord, text: str, ply: int | None = None) -> tuple[int, list[str]]:
    """The ply of the first, and all of them as UCI.

    A move number in the text says where they go, or else `ply` does, or else they go at the end.
    """
    if len(text) > MAX_LENGTH:
        raise InvalidInputError(f"type at most {MAX_LENGTH} characters at a time")
    text = unicodedata.normalize("NFKC", text).translate(_PLAIN)
    first = _first_ply(game, text, ply)
    board, moves = board_after(game, first - 1), []
    for number, word in enumerate(_NO_MOVE.sub(" ", text).split(), first):
        try:
            move = _move(board, word)
        except ValueError as cause:
            raise InvalidInputError(f"{game.move_number(number)}{word[:12]}: {cause}") from None
        board.push(move)
        moves.append(move.uci())
    if not moves:
        raise InvalidInputError("type a move, such as Nf3 or g1f3")
    return first, moves


def _first_ply(game: GameRecord, text: str, ply: int | None) -> int:
    after_last = len(game.plies) + 1
    if typed := _FIRST_NUMBER.match(text):
        whites = 2 * int(typed[1]) - 1 - game.setup.plies_before
        is_blacks = (typed[2] or "").count(".") > 1 or ply == whites + 1
        ply = whites + is_blacks
    if ply is None:
        return after_last
    if not 1 <= ply <= after_last:
        first, last = game.move_number(1), game.move_number(after_last)
        raise InvalidInputError(f"in game {game.id}, begin with a move from {first} to {last}")
    return ply


def _move(board: chess.Board, word: str) -> chess.Move:
    spellings = _spellings(word)
    for spelling in spellings:
        try:
            if move := board.parse_san(spelling):  # a null move parses, and is false
                return move
        except chess.AmbiguousMoveError:
            rivals = " or ".join(sorted(map(board.san, _meant(board, spelling))))
            raise ValueError(f"more than one piece can go there; type {rivals}") from None
        except ValueError:
            continue
    raise ValueError(_cause(board, spellings))


def _spellings(word: str) -> list[str]:
    """The likeliest first. Only a B can be a piece or a file, and its case decides."""
    lower = word.lower().rstrip(".")
    castling = lower.replace("0", "o").replace("-", "")
    if castling in ("oo", "ooo"):
        return ["-".join(castling.upper())]
    piece = lower.capitalize()
    if re.match(r"B[xX]?[a-hA-H]", word):
        return [piece]
    return [lower.removeprefix("p"), piece]


def _meant(board: chess.Board, spelling: str) -> list[chess.Move]:
    """The moves that fit, whether or not they leave the king in check."""
    parts = chess.SAN_REGEX.match(spelling)
    if parts is None:
        return []
    letter, file, rank, target, _ = parts.groups()
    origins = board.pieces_mask(_kind(letter), board.turn) if letter or not rank else chess.BB_ALL
    if file := file or (not letter and target[0]):
        origins &= chess.BB_FILES[chess.FILE_NAMES.index(file)]
    if rank:
        origins &= chess.BB_RANKS[int(rank) - 1]
    return list(board.generate_pseudo_legal_moves(origins, 1 << chess.parse_square(target)))


def _kind(letter: str | None) -> chess.PieceType:
    return chess.Piece.from_symbol(letter or "P").piece_type


def _cause(board: chess.Board, spellings: list[str]) -> str:
    side = chess.COLOR_NAMES[board.turn].capitalize()
    if not any(board.legal_moves):
        return "the game has ended by then"
    if spellings[0] in ("O-O", "O-O-O"):
        return f"{side} cannot castle on that side then"
    for spelling in spellings:
        if fitting := _meant(board, spelling):
            if any(map(board.is_legal, fitting)):
                promotes = fitting[0].promotion
                return "add the new piece: Q, R, B or N" if promotes else "it is no promotion"
            return f"that leaves {side}'s king in check"
    parts = next(filter(None, map(chess.SAN_REGEX.match, spellings)), None)
    if parts is None:
        return "that is not a move; type one like Nf3 or g1f3, with K, Q, R, B and N for the pieces"
    letter, file, rank, target, _ = parts.groups()
    piece = "piece" if rank and not letter else chess.piece_name(_kind(letter))
    origin = f" from {file or ''}{rank or ''}" if file and rank else ""
    return f"{side} is to move, and has no {piece} that can go{origin} to {target}"
