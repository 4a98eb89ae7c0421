"""What Lichess says of a game, written into its record."""

from collections.abc import Sequence

import chess
from msgspec.structs import replace

from boardctl.core import commands as do
from boardctl.core import rebuilding
from boardctl.core.game import Game, clock_after
from boardctl.core.online import line, setting_up
from boardctl.core.online.pieces import OnlinePieces
from boardctl.core.phases import Online, OnlineSetUp
from boardctl.core.referee import Referee
from boardctl.errors import RefusedError
from boardctl.model import rules
from boardctl.model.clock import Clock
from boardctl.model.events import OTHER_END, End, Seconds
from boardctl.model.game import DRAW, GameRecord, Ply, Reason, Result
from boardctl.model.moves import move_on
from boardctl.model.online import BOTH_MOVED, SITE, OnlineGame, OnlineState, RemoteSide
from boardctl.model.rules import UNKNOWN, Ending
from boardctl.model.seats import Remote, folded

_WINS: dict[str | None, Result] = {"white": "1-0", "black": "0-1"}
_REASONS: dict[str, Reason] = {
    "resign": "resignation",
    "outoftime": "time",
    "timeout": "opponent left",
}
_DRAWS: dict[str, Reason] = {
    "draw": "players",
    "outoftime": "time, no mating material",
    "timeout": "opponent left",
    "insufficientMaterialClaim": "too little material",
}


class OnlineNews:
    def __init__(self, referee: Referee, pieces: OnlinePieces) -> None:
        self._referee, self._pieces = referee, pieces
        self.deadline: Seconds | None = None  # when an opponent's absence may be claimed

    def take(self, news: do.OnlineNews) -> None:
        referee = self._referee
        id = news.game.id if isinstance(news, do.OnlineUpdate) else news.id
        game = referee.game if referee.is_online else None
        game = game if game and line.side_of(game).id == id else None
        match news:
            case do.OnlineUpdate(_, state) if game:
                self._update(game, state)
            case do.OnlineUpdate():
                self._take_up(news)
            case do.OpponentGone(_, claim_in) if game:
                self.deadline = None if claim_in is None else round(referee.now + claim_in, 3)
                line.change_side(game, absence=None if claim_in is None else "gone")
            case do.MoveRefused(_, ply, reason) if game and line.side_of(game).sent:
                if ply == game.plies + 1:
                    line.withdraw_sent(game)
                    self._pieces.note_refusal(reason)
        self._pieces.review()

    def allow_claim(self) -> None:
        self.deadline = None
        if self._referee.game and self._referee.is_online:
            line.change_side(self._referee.game, absence="claimable")

    def _take_up(self, update: do.OnlineUpdate) -> None:
        """A game that is not on the board."""
        referee, book, state = self._referee, self._referee.book, update.state
        known = next((g for g in book.games if g.remote and g.remote.id == update.game.id), None)
        if known and not known.adjourned:
            return
        if known and state.is_over:
            game = Game(known, known.final_clock)
            self._write(game, _moves(game, state.moves), state)
            _finish(game, state, referee.now)
            book.put(game.record)
        elif update.begin:
            if referee.is_online or (referee.in_play and referee.in_play.has_begun):
                raise RefusedError("another game is on the board")
            self._begin(update, known)

    def _begin(self, update: do.OnlineUpdate, known: GameRecord | None) -> None:
        referee = self._referee
        _moves(Game(GameRecord(0, 0, 0, 0, "a", update.game.setup), None), update.state.moves)
        referee.clear_the_board()
        record = known or self._new_record(update.game)
        game = Game(record, clock_after(record, 0))
        game.reopen()
        game.sheet.change(adjourned=False)
        referee.book.put_on_board(game.record)
        self.deadline = None
        self._pieces.start_afresh()
        shown, ignored = line.side_of(game).on_board, self._pieces.ignored
        occupied = line.board_at(game, shown or 0).occupied
        end = rebuilding.end_that_fits(occupied, referee.closed, ignored, record.white_end)
        if shown and end == record.white_end:  # it has stood there since it was put aside
            referee.enter(Online(game))
        else:
            line.change_side(game, on_board=None)
            self._write(game, _moves(game, update.state.moves), update.state)
            referee.enter(setting_up.from_the_start(game, referee.closed))
        self._update(game, update.state)

    def _new_record(self, online: OnlineGame) -> GameRecord:
        referee, book = self._referee, self._referee.book
        is_namesake = folded(online.opponent) == folded(online.player)
        names = online.player, f"{online.opponent} (Lichess)" if is_namesake else online.opponent
        match = book.online_match(names, Remote(SITE, online.opponent))
        last = book.last
        players_end: End = last.end_of(0) if last and (last.remote or last.computer) else "a"
        return GameRecord(
            book.marks.next_game, match.id, match.rounds + 1, int(not online.plays_white),
            players_end if online.plays_white else OTHER_END[players_end],
            online.setup, online.time_control, referee.next.date,
            remote=RemoteSide(online.id, online.link, not online.plays_white, online.rated),
        )  # fmt: skip

    def _update(self, game: Game, state: OnlineState) -> None:
        referee, phase, moves = self._referee, self._referee.phase, _moves(game, state.moves)
        shown, before = line.side_of(game).on_board, list(game.sheet.board.move_stack)
        standing = line.board_at(game, setting_up.aim(game) if shown is None else shown)
        made = [line.move_at(game, index) for index in range(shown or 0)]
        self._write(game, moves, state)
        if state.is_over:
            _finish(game, state, referee.now)
            referee.leave_online_game()
        elif moves != before:
            self._pieces.drop_question()
            is_near = len(moves) - len(made) <= line.MOST_CARRIED_OUT
            if shown is None or moves[:shown] != made or not is_near:
                line.change_side(game, on_board=None)
                misplaced = phase.misplaced if isinstance(phase, OnlineSetUp) else 0
                referee.enter(setting_up.from_position(game, standing, misplaced))

    def _write(self, game: Game, moves: list[chess.Move], state: OnlineState) -> None:
        now, sheet, side = self._referee.now, game.sheet, line.side_of(game)
        shared = sheet.shared_with(moves)
        is_same = shared == len(moves) == game.plies
        taken_back = game.record.plies[shared:]

        def timed(index: int, ply: Ply, _: Ply | None) -> Ply:
            """Of earlier moves that came in one go, the times are not known."""
            is_white = game.record.end_to_move(index) == game.record.white_end
            clocks = state.clocks if game.clock and index == len(moves) - 1 else None
            return replace(ply, clock=clocks[not is_white]) if clocks else ply

        sheet.write_moves(moves, now, timed)
        sheet.keep_line(shared, taken_back)
        line.change_side(
            game,
            sent=side.sent if is_same else None,
            draw_offer=state.draw_offer,
            takeback_offer=state.takeback_offer,
        )
        if game.clock and state.clocks:
            game.set_clock(_clock(game, state.clocks, now))


def _clock(game: Game, times: tuple[Seconds, Seconds], now: Seconds) -> Clock:
    clock, white_end = game.clock, game.record.white_end
    assert clock
    for end, left in zip((white_end, OTHER_END[white_end]), times, strict=True):
        clock = clock.with_face(end, replace(clock.face(end), left=max(0.0, left)))
    return Clock(clock.a, clock.b, game.end_to_move, now if game.plies >= BOTH_MOVED else None)


def _moves(game: Game, given: Sequence[str]) -> list[chess.Move]:
    """Only those that are new are parsed, so that an update costs the same all game."""
    shared = 0
    for ply, uci in zip(game.record.plies, given, strict=False):
        is_castling = ply.san.startswith("O-O") and ply.uci[:2] == uci[:2]
        if ply.uci != uci and not (is_castling and (uci[2:] > uci[:2]) == (ply.uci[2] > uci[0])):
            break
        shared += 1
    board, moves = line.board_at(game, shared), game.sheet.board.move_stack[:shared]
    for uci in given[shared:]:
        if (move := move_on(board, uci)) is None:
            raise RefusedError(f"Lichess's move {uci[:8]!r} is not legal on the board")
        board.push(move)
        moves.append(move)
    return moves


def _finish(game: Game, state: OnlineState, now: Seconds) -> None:
    line.change_side(game, sent=None, draw_offer=None, takeback_offer=None, absence=None)
    game.sheet.change(adjourned=False, discarded=state.status == "aborted" or not game.plies)
    game.conclude(_ending(game.sheet.board, state), now)


def _ending(board: chess.Board, state: OnlineState) -> Ending:
    status, proved = state.status, rules.proved_ending(board)
    if state.winner:
        ending = Ending(_WINS[state.winner], _REASONS.get(status, "Lichess"))
    elif status in _DRAWS:
        claim = rules.draw_claim(board) if status == "draw" else None
        ending = Ending(DRAW, claim or _DRAWS[status])
    else:
        ending = Ending(DRAW, "Lichess") if status in ("stalemate", "variantEnd") else UNKNOWN
    return proved if proved and proved.result == ending.result else ending
