"""What a snapshot says of a game on Lichess."""

from dataclasses import replace

from boardctl.core import rebuilding
from boardctl.core.describe_computer import move_view
from boardctl.core.online import line, setting_up
from boardctl.core.online.pieces import OnlinePieces
from boardctl.core.phases import OnlineAsking, OnlinePhase, OnlineSetUp
from boardctl.core.snapshot import MoveToSend, OnlineView, PieceToPlace, Snapshot
from boardctl.model.events import as_wired


def described(view: Snapshot, phase: OnlinePhase, pieces: OnlinePieces) -> Snapshot:
    game, closed = phase.game, view.closed
    side, white_end = line.side_of(game), game.record.white_end
    wrong, place, carry_out, standing, to_send = pieces.to_put_right, None, None, None, None
    fill = wrong & ~closed
    if isinstance(phase, OnlineSetUp):
        board = line.board_at(game, setting_up.aim(game))
        wrong = (as_wired(board.occupied, white_end) ^ closed) & ~pieces.ignored
        fill = wrong & ~closed | phase.misplaced
        piece = rebuilding.next_piece(board, white_end, fill)
        place = PieceToPlace(*piece) if piece else None
    elif side.on_board is not None and side.on_board < line.length(game):
        board = line.board_at(game, side.on_board)
        carry_out = move_view(board, line.move_at(game, side.on_board), white_end)
    if side.sent:
        to_send = MoveToSend(tuple(ply.uci for ply in game.record.plies), side.sent)
    elif pieces.standing:
        standing = game.sheet.board.san(pieces.standing)
    online = OnlineView(
        id=side.id,
        player=view.match.players[0],
        to_send=to_send,
        carry_out=carry_out,
        standing=standing,
        question=phase.question.view() if isinstance(phase, OnlineAsking) else None,
    )
    return replace(
        view,
        online=online,
        settled=game.plies,
        fill=fill,
        clear=wrong & closed,
        place=place,
        advice=pieces.advice,
        maybe_odds=0,
        guessed=False,
    )
