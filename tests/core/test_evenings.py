"""Whole evenings at random. Every result on file was proved or answered, and is its player's."""

import random
from dataclasses import dataclass, field

import pytest

from boardctl.model.events import OTHER_END
from tests.support import Table

FIRST_MOVES = "e4 d4 c4 Nf3 g3 b3 f4 Nc3".split()  # a game is known by its own
MATES = {
    "e4": "e5 Bc4 Nc6 Qh5 Nf6 Qxf7#",
    "d4": "f5 Bg5 h6 Bh4 g5 Bg3 f4 e3 h5 Bd3 Rh6 Qxh5+ Rxh5 Bg6#",
    "f4": "e6 g4 Qh4#",
}


@dataclass
class Story:
    """What really happened in a game."""

    white: str
    moves: list = field(default_factory=list)
    outcome: str | None = None  # the winner or "draw", if the board saw it or was told


class Evening:
    def __init__(self, seed):
        self.whim = random.Random(seed)
        self.timed = self.whim.random() < 0.8
        self.table = Table("5+3" if self.timed else "none")
        self.stories = {}

    def sometimes(self, chance):
        return self.whim.random() < chance

    def name_at(self, end):
        return "Alice" if end == "a" else "Ben"  # they keep their seats, and turn the armies

    def play_game(self, first):
        table, whim = self.table, self.whim
        story = self.stories[first] = Story(self.name_at(table.white_end))
        if self.timed and not table.view.playing and self.sometimes(0.6):
            table.tap(OTHER_END[table.white_end], then=whim.uniform(0.5, 15))
        script = [first, *MATES.get(first, "").split()] if self.sometimes(0.6) else [first]
        for ply in range(whim.randint(10, 20) if len(script) == 1 else len(script)):
            self.move(story, script[ply] if ply < len(script) else None)
            if table.board.is_checkmate():
                story.outcome = self.name_at(table.end_of(not table.board.turn))
            elif ply > 2 and self.sometimes(0.12):
                self.interrupt(story, may_move=len(script) == 1)
        table.wait(3)
        self.end(story)

    def any_move(self):
        board = self.table.board
        forward = 1 if board.turn else -1
        moves = [
            move
            for move in board.legal_moves
            if forward * (move.to_square // 8 - move.from_square // 8) > 0
            and not board.gives_check(move)
            and not move.promotion
        ]
        return board.san(self.whim.choice(moves or list(board.legal_moves)))

    def move(self, story, san=None):
        table = self.table
        mover, san = table.end_of(table.board.turn), san or self.any_move()
        table.move(san, then=self.whim.choice([0.2, 0.2, 0.2, 4]))  # some presses are late
        story.moves.append(table.board.peek().uci())
        if self.timed and self.sometimes(0.95):
            table.tap(mover)
        table.wait(self.whim.uniform(1, 6))

    def interrupt(self, story, may_move):
        table, whim = self.table, self.whim
        if self.sometimes(0.5):
            missed = whim.randint(0, 2) * may_move
            table.power_cut(lambda: [self.move(story) for _ in range(missed)])
            table.wait(3)
            return
        table.hold()
        table.hold()
        standing = table.closed
        if self.sometimes(0.5):
            table.play(self.any_move(), think=3)
            table.take_back()
        else:
            table.rearrange(0)
            table.wait(60)
            table.rearrange(standing)
        table.wait(whim.choice([5, 600]))

    def end(self, story):
        table, whim = self.table, self.whim
        wanted = None if story.outcome or self.sometimes(0.4) else whim.choice(["a", "b", "draw"])
        if wanted and self.sometimes(0.4):
            table.menu("End game")
            table.wait(3)
            self.answer(story, wanted)
            wanted = None
        if story.outcome and self.sometimes(0.5):
            table.take_back(2)
            table.play(self.any_move(), think=5)
        elif self.sometimes(0.3):
            table.wait(400)  # they talk it over
        next_white = OTHER_END[table.white_end]
        if self.sometimes(0.2):
            table.power_cut(lambda: table.pack_up(next_white))
        else:
            table.pack_up(next_white)
        table.wait(3)
        if wanted:
            self.answer(story, wanted)

    def answer(self, story, wanted):
        table = self.table
        assert table.view.screen == "asking"
        assert table.view.question.plies[0].uci == story.moves[0]
        if wanted == "draw":
            table.hold()
        else:
            table.tap(wanted)
        story.outcome = "draw" if wanted == "draw" else self.name_at(wanted)
        table.wait(25)


@pytest.mark.parametrize("seed", range(30))
def test_every_result_was_proved_or_answered_and_belongs_to_who_played(seed):
    evening = Evening(seed)
    for first in evening.whim.sample(FIRST_MOVES, 4):
        evening.play_game(first)
    table = evening.table
    games = [game for game in table.games.values() if game.counts]
    assert [game.plies[0].san for game in games] == list(evening.stories)
    for game, story in zip(games, evening.stories.values(), strict=True):
        match = table.matches[game.match]
        outcome = {"*": None, "1/2-1/2": "draw"}.get(game.result, "win")
        outcome = match.players[game.winner] if outcome == "win" else outcome
        assert (match.names(game)[0], outcome) == (story.white, story.outcome)
        assert [ply.uci for ply in game.plies] == story.moves or game.doubts
