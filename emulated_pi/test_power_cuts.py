"""QEMU is killed in play, so whatever the guest's kernel has not written to the card is gone."""

import random
from contextlib import suppress

import chess

from boardctl.model.events import START_SQUARES
from emulated_pi.machine import Pi, PowerLostError


class Evening:
    """All that the board has told a phone, and so must still know after any cut."""

    def __init__(self, seed):
        self.whim = random.Random(seed)
        self.cookie, self.pieces = "", START_SQUARES
        self.settled, self.results = {}, {}  # by game
        self.time_controls = set()  # the last one confirmed, and any that was on its way
        self.settings_given = 0

    def play_until_cut(self, pi):
        news_left = self.whim.randint(3, 50)
        # Every other cut comes the moment that something new has been promised.
        at_a_promise = self.whim.random() < 0.5

        def hear(news):
            nonlocal news_left
            news_left -= 1
            promised = self._note(news)
            if news_left <= 0 and (promised or not at_a_promise):
                pi.cut_power()

        pi.on_news = hear
        with suppress(PowerLostError):
            pi.call("follow_status", self.cookie)
            while True:
                self._take_a_turn(pi)

    def set_time_control(self, pi):
        control = f"{self.whim.randint(20, 90)}+{self.whim.randint(1, 5)}"
        self.time_controls.add(control)
        pi.command("clock", time_control=control)
        self.time_controls = {control}
        self.settings_given += 1

    def check(self, pi):
        status = pi.status
        assert status["time_control"] in self.time_controls
        assert status["match"]["players"] == ["Alice", "Ben"]
        assert status["disk"] is None
        assert not (status["clock"] and status["clock"]["running"])
        games = {game["id"]: game for game in pi.api("games?limit=100")["games"]}
        for number, moves in self.settled.items():
            assert pi.api(f"games/{number}")["moves"][: len(moves)] == moves
        assert {number: games[number]["result"] for number in self.results} == self.results
        winners = [game["winner"] for game in games.values()]
        assert status["match"]["wins"] == [winners.count(name) for name in ("Alice", "Ben")]
        self.time_controls = {status["time_control"]}

    def put_the_pieces_right(self, pi):
        pi.wait(1)
        status = pi.status
        pi.board = chess.Board(status["fen"]) if status["playing"] else chess.Board()
        pi.arrange(pi.board.occupied, then=1.5)
        pi.act()
        self.pieces = pi.closed

    def _take_a_turn(self, pi):
        if pi.board.ply() > 3 and self.whim.random() < 0.3:
            game = pi.command("result", result=self.whim.choice(["1-0", "0-1", "1/2-1/2"]))["game"]
            self.results[game["id"]] = game["result"]
            self.set_time_control(pi)
            pi.pack_up(pause=0.1)
        else:
            quiet = [move for move in pi.board.legal_moves if not pi.board.gives_check(move)]
            pi.play(pi.board.san(self.whim.choice(quiet)), press=True, think=0.2)
        pi.act()

    def _note(self, news):
        """Says whether it promises something new."""
        if "moved" in news:
            if news["moved"][0] == "pieces":
                self.pieces = news["moved"][1]
            return False
        status, game = news["status"], news["status"]["game"]
        if not game:
            return False
        if game["result"] != "*" and game["id"] not in self.results:
            self.results[game["id"]] = game["result"]
            return True
        moves = game["moves"][: status["settled"]]
        if len(moves) > len(self.settled.get(game["id"], ())):
            self.settled[game["id"]] = moves
            return True
        return False


def test_power_cuts_lose_no_settled_move_score_or_setting(card, request, figure):
    cuts, evening = request.config.getoption("cuts"), Evening(seed=1)
    with Pi(card) as pi:
        pi.pair()
        evening.cookie = pi.cookie
        pi.command("players", first="Alice", second="Ben")
        evening.set_time_control(pi)
        evening.play_until_cut(pi)
    for cut in range(1, cuts + 1):
        with Pi(card, evening.cookie, evening.pieces) as pi:
            evening.check(pi)
            if cut < cuts:
                evening.put_the_pieces_right(pi)
                evening.play_until_cut(pi)
            else:
                assert "damaged" not in pi.run("ls /var/lib/boardctl")
    moves = sum(map(len, evening.settled.values()))
    figure(
        f"{cuts} power cuts lost none of {moves} settled plies, {len(evening.results)} results"
        f" and {evening.settings_given} settings"
    )
    assert moves >= cuts
