"""Setting the pieces up for a game on Lichess, at its start or in the middle."""

import chess

from boardctl.core import rebuilding
from boardctl.core.game import Game
from boardctl.core.online import line
from boardctl.core.phases import OnlineSetUp
from boardctl.model.events import START_SQUARES, End, Squares, as_wired

LONGEST_OPENING = 2  # plies, that are played from the start and not set up


def aim(game: Game) -> int:
    """The plies after which the pieces are asked for."""
    plies = line.length(game)
    return 0 if plies <= LONGEST_OPENING else plies


def from_the_start(game: Game, closed: Squares) -> OnlineSetUp:
    board = line.board_at(game, aim(game))
    return OnlineSetUp(game, rebuilding.misplaced_at_start(board, game.record.white_end, closed))


def from_position(game: Game, standing: chess.Board, misplaced: Squares = 0) -> OnlineSetUp:
    """The switches cannot tell that a square holds the wrong piece, so it has to be lifted."""
    wanted = line.board_at(game, aim(game))
    pieces = standing.piece_map(mask=wanted.occupied)
    others = sum(
        1 << square for square, piece in pieces.items() if piece != wanted.piece_at(square)
    )
    return OnlineSetUp(game, misplaced | as_wired(others, game.record.white_end))


def looked_at(phase: OnlineSetUp, closed: Squares, ignored: Squares) -> OnlineSetUp:
    game = phase.game
    if closed == START_SQUARES != line.board_at(game, aim(game)).occupied:
        return from_the_start(game, closed)
    return OnlineSetUp(game, phase.misplaced & closed & ~ignored)


def reached(phase: OnlineSetUp, closed: Squares, ignored: Squares) -> tuple[int, End] | None:
    """The plies that the pieces now show, and White's end."""
    game, likelier = phase.game, phase.game.record.white_end
    for plies in (line.length(game), aim(game)):
        end = rebuilding.end_that_fits(
            line.board_at(game, plies).occupied, closed, ignored, likelier
        )
        if end and not (phase.misplaced and end == likelier):
            return plies, end
    return None
