"""Chooses the computer's move at a level."""

import math
from collections import defaultdict
from random import Random

import chess

from boardctl.services.computer.eye import appeal, obscurity
from boardctl.services.computer.levels import Exact, Fallible
from boardctl.services.computer.repertoire import known_move
from boardctl.services.engine.chances import MATE
from boardctl.services.engine.positions import with_short_history
from boardctl.services.engine.process import Engine, Finding

MOST_OVERLOOKED = 0.9
TASTE = 0.4  # what a point of appeal adds to a move's score, as a share of the level's vagueness

TECHNIQUE_NODES = 15_000
CLEARLY_WON = 400  # centipawns

OPENING_MOVES = 4
OPENING_CHOICES = 3
AS_GOOD = 30  # centipawns
UNSOUND = -200  # centipawns, for an opening that has a name all the same


async def choose_move(
    engine: Engine, board: chess.Board, level: Fallible | Exact, whim: Random
) -> chess.Move:
    board = with_short_history(board)
    engine.forget()
    if isinstance(level, Exact):
        if board.fullmove_number <= OPENING_MOVES and board.occupied.bit_count() >= 30:
            return await _varied_opening(engine, board, level, whim)
        return (await engine.search(board, level.nodes)).move
    known = await known_move(board, whim)
    if known and (await engine.search(board, level.nodes, among=[known])).score > UNSOUND:
        return known
    if _only_king_and_pawns(board, not board.turn):
        # Weighing a few moves never drives a king to the edge, and people learn that by rote.
        found = await engine.search(board, TECHNIQUE_NODES)
        if found.score >= CLEARLY_WON and not _only_king_and_pawns(board, board.turn):
            return found.move
        engine.forget()
    return await _weigh_candidates(engine, board, level, whim)


async def _varied_opening(
    engine: Engine, board: chess.Board, level: Exact, whim: Random
) -> chess.Move:
    """Any of the few best moves that are about as good as each other."""
    others = list(board.legal_moves)
    found: list[Finding] = []
    while others and len(found) < OPENING_CHOICES:
        found.append(await engine.search(board, level.nodes // OPENING_CHOICES, among=others))
        others = [move for move in others if move != found[-1].move]
    best = max(each.score for each in found)
    return whim.choice([each.move for each in found if each.score >= best - AS_GOOD])


async def _weigh_candidates(
    engine: Engine, board: chess.Board, level: Fallible, whim: Random
) -> chess.Move:
    appeals = {move: appeal(board, move) for move in board.legal_moves}
    # Taking the best after this noise draws moves with odds of exp(appeal).
    noticed = sorted(appeals, key=lambda move: math.log(whim.expovariate(1)) - appeals[move])
    candidates = noticed[: level.candidates]
    if whim.random() < level.insight:
        idea = await engine.search(board, 2 * level.nodes, depth=level.depth + 1)
        if idea.move not in candidates:
            candidates.append(idea.move)
    # One throw for each reply, so that a threat which is missed is missed after every candidate.
    attention: defaultdict[chess.Move, float] = defaultdict(whim.random)
    liking = {}
    for move in candidates:
        score = await _score_as_seen(engine, board, move, level, attention)
        liking[move] = score + level.vagueness * (whim.gauss() + TASTE * appeals[move])
    return max(liking, key=liking.__getitem__)


async def _score_as_seen(
    engine: Engine,
    board: chess.Board,
    move: chess.Move,
    level: Fallible,
    attention: defaultdict[chess.Move, float],
) -> int:
    after = board.copy()
    after.push(move)
    if outcome := after.outcome():
        return 0 if outcome.winner is None else 2 * MATE  # more than any slower mate
    if after.is_repetition(2) or after.is_fifty_moves():
        return 0
    captures = board.is_capture(move)
    replies = []
    for reply in after.legal_moves:
        chance = level.oversight * obscurity(after, reply, after_capture=captures)
        if attention[reply] >= min(chance, MOST_OVERLOOKED) or after.is_check():
            replies.append(reply)
    found = await engine.search(after, level.nodes, depth=level.depth, among=replies or None)
    return -found.score


def _only_king_and_pawns(board: chess.Board, colour: chess.Color) -> bool:
    return not board.occupied_co[colour] & ~board.kings & ~board.pawns
