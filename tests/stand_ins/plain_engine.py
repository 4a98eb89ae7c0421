"""A UCI engine with no options, which plays the first legal move and logs what it is told.

A file beside the log makes it fail at its next search: `crash`, `hang` or `babble`.
"""

import sys
from pathlib import Path

import chess

log = Path(sys.argv[1])
board = chess.Board()
for line in sys.stdin:
    with log.open("a") as file:
        file.write(line)
    command, *words = line.split()
    if command == "uci":
        print("uciok", flush=True)
    elif command == "isready":
        print("readyok", flush=True)
    elif command == "position":
        start, _, moves = " ".join(words).partition(" moves ")
        board = chess.Board() if start == "startpos" else chess.Board(start.removeprefix("fen "))
        for move in moves.split():
            board.push_uci(move)
    elif command == "go":
        if log.with_name("crash").exists():
            sys.exit(1)
        if not log.with_name("hang").exists():
            move = "a1a1x" if log.with_name("babble").exists() else next(iter(board.legal_moves))
            print(f"info depth 1 score cp 0\nbestmove {move}", flush=True)
