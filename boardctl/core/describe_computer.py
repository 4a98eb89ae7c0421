"""What the screen and the page say in a game against the computer."""

import chess

from boardctl.core.opponent import Opponent
from boardctl.core.phases import AwaitingHand, Confirming, Playing, Thinking
from boardctl.core.referee import Referee
from boardctl.core.snapshot import ComputerView, MoveView
from boardctl.model.events import End, Squares, as_wired


def computer_view(referee: Referee, opponent: Opponent) -> ComputerView | None:
    game, phase = referee.in_play, referee.phase
    if game is None or game.record.computer is None:
        return None
    board, white_end = game.sheet.board, game.record.white_end
    carry_out = hint = question = None
    if isinstance(phase, AwaitingHand):
        carry_out = move_view(board, phase.move, white_end)
    elif isinstance(phase, Confirming):
        question = phase.question.view()
    elif opponent.hint:
        hint = move_view(board, chess.Move.from_uci(opponent.hint), white_end)
    shows_moves = referee.next.options.show_moves and isinstance(phase, Playing)
    return ComputerView(
        thinking=isinstance(phase, Thinking),
        carry_out=carry_out,
        hint=hint,
        question=question,
        declined_draw=opponent.has_declined_a_draw,
        reachable=_reachable(board, white_end, referee.closed) if shows_moves else 0,
    )


def move_view(board: chess.Board, move: chess.Move, white_end: End) -> MoveView:
    after = board.copy(stack=False)
    after.push(move)
    own, theirs = board.occupied_co[board.turn], board.occupied_co[not board.turn]
    origin, target = chess.square_name(move.from_square), chess.square_name(move.to_square)
    piece = chess.piece_name(board.piece_type_at(move.from_square) or chess.PAWN).title()
    taken = theirs & ~after.occupied_co[not board.turn]
    leaves = own & ~after.occupied_co[board.turn]
    arrives = after.occupied_co[board.turn] & ~own
    notes = []
    if board.is_castling(move):
        rank, is_kingside = chess.square_rank(move.from_square), board.is_kingside_castling(move)
        king, rook = (chess.square(file, rank) for file in ((6, 5) if is_kingside else (2, 3)))
        corner = move.to_square if board.chess960 else chess.square(7 * is_kingside, rank)
        target, arrives = chess.square_name(king), 1 << king | 1 << rook
        notes.append(f"rook {chess.square_name(corner)}-{chess.square_name(rook)}")
    elif taken:
        victim = chess.lsb(taken)
        where = f" {chess.square_name(victim)}" if victim != move.to_square else ""
        notes.append(f"takes {chess.piece_name(board.piece_type_at(victim) or chess.PAWN)}{where}")
    if move.promotion:
        notes.append(f"new {chess.piece_name(move.promotion)}")
    return MoveView(
        uci=move.uci(),
        piece=piece,
        squares=f"{origin}{'x' if taken else '-'}{target}",
        notes=tuple(notes),
        clear=as_wired((leaves | taken) & ~arrives, white_end),
        fill=as_wired(arrives, white_end),
    )


def _reachable(board: chess.Board, white_end: End, closed: Squares) -> Squares:
    """Where the one piece that is in the player's hand may go."""
    lifted = board.occupied_co[board.turn] & ~as_wired(closed, white_end)
    if lifted.bit_count() != 1:
        return 0
    targets = {move.to_square for move in board.generate_legal_moves(lifted)}
    return as_wired(sum(1 << square for square in targets), white_end)
