"""Carries out commands, or refuses them with the reason."""

from typing import assert_never

import chess
from msgspec.structs import asdict, replace

from boardctl.core import commands as do
from boardctl.core.game import Game
from boardctl.core.referee import Referee
from boardctl.errors import BoardctlError
from boardctl.model import amend, rules
from boardctl.model.game import DRAW, GameRecord, Result
from boardctl.model.rules import UNKNOWN, Ending
from boardctl.model.seats import UNNAMED, clean_names
from boardctl.model.time_control import NO_CLOCK, PRESETS, spelled

OWN_CONTROLS_KEPT = 5
_STOCK_CONTROLS = {NO_CLOCK}.union(*PRESETS.values())


def carry_out(referee: Referee, command: do.UserCommand) -> None:
    match command:
        case do.NamePlayers():
            _name_players(referee, command)
        case do.NewMatch(players):
            _start_match(referee, clean_names(*players) if players else referee.book.match.players)
        case do.ResumeMatch(id):
            _clear_the_board(referee)
            referee.book.resume_match(id)
            referee.prepare()
        case do.SetClock(text):
            _set_clock(referee, spelled(text))
        case do.SetVariant(variant, position):
            if position is not None and variant != "chess960":
                raise BoardctlError("only Chess960 takes a position number")
            referee.options = replace(referee.options, variant=variant, position=position)
            referee.seed += 1  # choosing Chess960 again draws again
            referee.prepare()
        case do.SetOptions():
            given = {key: value for key, value in asdict(command).items() if value is not None}
            referee.options = replace(referee.options, **given)
        case do.SwapColours():
            _clear_the_board(referee)
            current = referee.book.match
            referee.white_by_seat = False
            referee.book.put_match(replace(current, next_white=1 - current.next_white))
        case do.SwapNames(id):
            record = _chosen(referee, id)
            if referee.game and _is_live(referee, record):
                referee.white_by_seat = False
                referee.game.swap_names()
            else:
                referee.book.put(replace(record, white=1 - record.white))
        case do.GiveWin(player, id):
            record = _chosen(referee, id)
            _give_result(referee, record, record.win_for(player))
        case do.GiveResult(result, id):
            _give_result(referee, _chosen(referee, id), result)
        case do.UndoResult():
            record = _last_game(referee)
            if record.result == "*" and not record.discarded:
                raise BoardctlError("the last game has no result to undo")
            _clear_the_board(referee)
            referee.book.put(replace(referee.book.game(record.id), discarded=False))
            _give_result(referee, referee.book.game(record.id), "*")
        case do.PlayOn():
            record = _last_game(referee)
            if record.reason in rules.PROVED_BY_MOVES:
                raise BoardctlError("take the last move back on the board to play on")
            _clear_the_board(referee)
            referee.reopen(referee.book.game(record.id))
        case do.EndGame():
            if _in_play(referee).moves or _in_play(referee).pressed_at is not None:
                referee.end_game(UNKNOWN)
            else:
                referee.drop()
        case do.Discard(id):
            _discard(referee, _chosen(referee, id))
        case do.ClaimDraw():
            reason = rules.draw_claim(_in_play(referee).board)
            if reason is None:
                raise BoardctlError(
                    "no position has come three times, and 50 moves have not passed"
                )
            referee.end_game(Ending(DRAW, reason))
        case do.TakeBack():
            if not _in_play(referee).moves:
                raise BoardctlError("there is no move to take back")
            referee.tracker.take_back(referee.now)
            referee.follow()
        case do.Amend():
            _amend(referee, _chosen(referee, command.game), command)
        case do.Pause():
            _in_play(referee)
            referee.pause(referee.now)
        case do.Resume():
            _in_play(referee).start_clock(referee.now)
        case do.AdjustTime(player, seconds):
            game = _in_play(referee)
            if game.clock is None:
                raise BoardctlError("this game has no clock")
            game.adjust_time(game.record.end_of(player), seconds, referee.now)
        case _:
            assert_never(command)
    referee.save()


def _in_play(referee: Referee) -> Game:
    if referee.game is None or not referee.playing:
        raise BoardctlError("no game is in play")
    return referee.game


def _is_live(referee: Referee, record: GameRecord) -> bool:
    return record.id == referee.book.marks.live


def _has_moves_in_play(referee: Referee) -> bool:
    return referee.playing and bool(_in_play(referee).moves)


def _chosen(referee: Referee, id: int | None) -> GameRecord:
    if id is not None:
        record = referee.book.game(id)
    elif referee.game and (referee.game.moves or referee.game.pressed_at is not None):
        record = referee.game.record
    elif earlier := referee.book.question or referee.book.last:
        record = earlier
    else:
        raise BoardctlError("no game has been played in this match yet")
    if record.discarded:
        raise BoardctlError(f"game {record.id} was discarded")
    return record


def _last_game(referee: Referee) -> GameRecord:
    if _has_moves_in_play(referee):
        raise BoardctlError("the next game has a move; correct the earlier game by its number")
    if referee.game and referee.game.record.over:
        return referee.game.record
    if referee.book.last is None:
        raise BoardctlError("no game has been played in this match yet")
    return referee.book.last


def _clear_the_board(referee: Referee) -> None:
    """Leaves no game attached to the board."""
    if _has_moves_in_play(referee):
        raise BoardctlError("a game is in play; end or discard it first")
    if referee.playing:
        referee.drop()
    referee.leave_ended_game()


def _give_result(referee: Referee, record: GameRecord, result: Result) -> None:
    ending = UNKNOWN if result == "*" else Ending(result, "players")
    if result == record.result:
        ending = Ending(result, record.reason)
    if _is_live(referee, record):
        referee.end_game(ending)
        return
    referee.book.put(replace(record, result=ending.result, reason=ending.reason))
    if record.id == referee.book.marks.last:
        if result == "*":
            referee.book.ask_about(record.id)
        elif not referee.playing:
            referee.ended_at = referee.now


def _discard(referee: Referee, record: GameRecord) -> None:
    if _is_live(referee, record):
        if not record.plies:
            referee.drop()
            return
        referee.end_game(Ending(record.result, record.reason))
    referee.book.put(replace(referee.book.game(record.id), discarded=True))
    referee.prepare()


def _amend(referee: Referee, record: GameRecord, command: do.Amend) -> None:
    amended = amend.amended(record, command.ply, command.line)
    if referee.playing and _is_live(referee, record):
        plies = amended.plies[command.ply - 1 :][: len(command.line)]
        line = tuple(chess.Move.from_uci(ply.uci) for ply in plies)
        if not referee.tracker.correct(referee.now, command.ply, line):
            raise BoardctlError("that move does not fit the game on the board")
        referee.follow()
        return
    if _is_live(referee, record):
        referee.leave_ended_game()
    referee.book.put(amended)
    if amended.result == "*" and amended.id == referee.book.marks.last:
        referee.book.ask_about(amended.id)


def _set_clock(referee: Referee, control: str) -> None:
    own = referee.options.own_controls
    if control not in _STOCK_CONTROLS:
        own = tuple(dict.fromkeys((control, *own)))[:OWN_CONTROLS_KEPT]
    referee.options = replace(referee.options, time_control=control, own_controls=own)
    referee.prepare()


def _name_players(referee: Referee, command: do.NamePlayers) -> None:
    names = clean_names(command.first, command.second)
    match = referee.book.match
    keeps_owners = all(
        old in UNNAMED or old.casefold() == new.casefold()
        for old, new in zip(match.players, names, strict=True)
    )
    if command.rename or keeps_owners or not match.tally.games:
        referee.book.put_match(replace(match, players=names))
    elif set(names) != set(match.players):
        _start_match(referee, names)


def _start_match(referee: Referee, players: tuple[str, str]) -> None:
    """A game already in play becomes the new match's first, with the first name as White."""
    if not _has_moves_in_play(referee):
        _clear_the_board(referee)
    same_players = players == referee.book.match.players
    referee.book.start_match(players)
    if game := referee.game:
        if game.record.white and not same_players:
            game.swap_names()
        game.change(match=referee.book.match.id, round=1)
    referee.prepare()
