"""Games that the board really loses, and a data folder that holds them."""

import chess

from boardctl import paths
from tests.web.stored import store

BEFORE = "e4 e5 Nf3 Nc6"
MISSED = "Bc4 Bc5 d3 d6 Nc3 Nf6 Bg5 h6 Bxf6 Qxf6"  # more than the tracker can find by itself
AFTER = "Nd5 Qd8 c3 a6 b4 Ba7 a4 O-O h3 Be6"
WHOLE = f"{BEFORE} {MISSED} {AFTER}"


def unseen(hands, moves):
    """The switches jump to the position after these, as if nothing had been scanned meanwhile."""
    for san in moves.split():
        hands.board.push_san(san)
    hands.arrange(sum(map(hands.wired, hands.board.piece_map())), then=1)


def lose_track(hands, after=AFTER, press=False, think=1.5):
    hands.play(BEFORE, press)
    unseen(hands, MISSED)
    for san in after.split():
        mover = hands.end_of(hands.board.turn)
        hands.move(san)
        if press:
            hands.tap(mover)
        hands.wait(think)


def uci(moves):
    board = chess.Board()
    return [board.push_san(san).uci() for san in moves.split()]


def store_table(data, table):
    """`store` files every game under trace 99, and later ones follow it."""
    store(data, list(table.games.values()), [("Alice", "Ben")])
    paths.traces(data).mkdir()
    for number, text in table.traces.items():
        (paths.traces(data) / f"{98 + number:08}.trace").write_text(text)
