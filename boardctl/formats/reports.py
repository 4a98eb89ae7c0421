"""The JSON and CSV that the command line and the page both give out."""

import csv
import io
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

import chess

from boardctl.core.snapshot import Snapshot
from boardctl.formats.notices import Notices
from boardctl.model.clock import clock_text
from boardctl.model.events import ENDS, End, Seconds, Squares
from boardctl.model.game import GameRecord
from boardctl.model.match import Match, Tally

Json: TypeAlias = dict[str, Any]

_CSV_COLUMNS = ("id", "match", "round", "date", "white", "black", "result", "winner", "reason")


def square_names(squares: Squares, white_end: End = "a") -> list[str]:
    turn = 63 if white_end == "b" else 0
    return sorted(chess.square_name(square ^ turn) for square in chess.SquareSet(squares))


def tally_report(tally: Tally) -> Json:
    return {
        "wins": list(tally.wins),
        "drawn": tally.drawn,
        "undecided": tally.undecided,
        "games": tally.games,
        "points": [wins + tally.drawn / 2 for wins in tally.wins],
    }


def match_report(match: Match) -> Json:
    return {"id": match.id, "players": list(match.players), **tally_report(match.tally)}


def game_row(game: GameRecord, match: Match) -> Json:
    white, black = match.names(game)
    return {
        "id": game.id,
        "match": match.id,
        "round": game.round,
        "date": game.date,
        "white": white,
        "black": black,
        "result": game.result,
        "winner": None if game.winner is None else match.players[game.winner],
        "reason": game.reason,
        "over": game.over,
        "variant": game.setup.variant,
        "time_control": game.time_control,
        "plies": len(game.plies),
        "doubtful": [doubt.ply for doubt in game.doubts],
        "incomplete": game.incomplete,
    }


def game_report(game: GameRecord, match: Match) -> Json:
    return game_row(game, match) | {
        "moves": [ply.uci for ply in game.plies],
        "san": [ply.san for ply in game.plies],
        "shown_at": [round(ply.shown_at, 3) for ply in game.plies],
        "clocks": [ply.clock for ply in game.plies],
        "alternatives": {str(d.ply): d.alternatives for d in game.doubts if d.alternatives},
    }


def status_report(view: Snapshot, notices: Notices, now: Seconds) -> Json:
    game, faults = view.game, view.faults
    shown = game if game and not game.discarded else None
    return {
        "screen": view.screen,
        "playing": view.playing,
        "match": match_report(view.match),
        "head_to_head": notices.head_to_head and tally_report(notices.head_to_head),
        "next_white": view.match.players[view.match.next_white],
        "seats": {end: view.name_at(end) for end in ENDS},
        "white_end": view.white_end,
        "time_control": view.options.time_control,
        "variant": view.options.variant,
        "position": view.setup.position if view.setup.variant == "chess960" else None,
        "game": shown and game_report(shown, view.match),
        "last_move": shown.move_label(len(shown.plies)) if shown and shown.plies else None,
        "settled": view.settled,
        "fen": view.fen,
        "checks": view.checks,
        "claim": view.claim,
        "question": view.question and view.question.id,
        "clock": _clock_report(view, now),
        "fill": square_names(view.fill, view.white_end),
        "clear": square_names(view.clear, view.white_end),
        "faults": {
            "dead": square_names(faults.dead),
            "stuck": square_names(faults.stuck),
            "chattering": square_names(faults.chattering),
        },
        "stuck_buttons": view.stuck_buttons,
        "disk": notices.disk,
        "scanner": notices.scanner,
    }


def _clock_report(view: Snapshot, now: Seconds) -> Json | None:
    clock = view.clock
    if clock is None:
        return None
    return {
        "left": {end: clock.left(end, now) for end in ENDS},
        "text": {end: clock_text(clock.left(end, now)) for end in ENDS},
        "turn": clock.turn if view.playing else None,
        "running": clock.running,
        "delay": round(clock.delay_left(now), 3),
    }


def table_csv(games: Iterable[tuple[GameRecord, Match]]) -> Iterator[str]:
    """The heading, and then a line for each game."""
    yield _csv_line(_CSV_COLUMNS)
    for game, match in games:
        row = game_row(game, match)
        for column in ("white", "black", "winner"):
            row[column] = _as_text(row[column] or "")
        yield _csv_line(row[column] for column in _CSV_COLUMNS)


def _as_text(name: str) -> str:
    return f"'{name}" if name.startswith(("=", "+", "-", "@")) else name


def _csv_line(cells: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue()
