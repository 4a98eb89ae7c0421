"""A running daemon whose Lichess is the stand-in, with one player's hands on its pins."""

import json
from urllib.parse import parse_qsl, urlsplit

import chess

from tests.lichess.stand_in.games import Terms
from tests.support import eventually
from tests.web.served import Client, Served


def _is_private(path):
    """A power cut may leave a draft beside it."""
    return path.name.startswith("lichess.json") and not path.stat().st_mode & 0o077


class Online(Served):
    module = "tests.lichess.hurried"

    def __init__(self, data, site):
        super().__init__(data)
        self.site, self.game = site, None
        self.shown = []  # all that it has told a user
        self.earlier_logs = ""

    def boot(self, *arguments, settings="", server=None):
        self.earlier_logs = self.whole_log
        server = server or self.site.url
        servers = f'lichess.server = "{server}"\nbroadcast.server = "{server}"\n'
        return self.serve(*arguments, settings=servers + settings)

    def power_cut(self, meanwhile=lambda: None):
        """Simulated pieces come back as the record has them, so the hands put them as they were."""
        self.kill()
        meanwhile()
        if self.boot().status["online"]:  # or they are at the start, and this would be a new game
            self.arrange(self.closed)

    @property
    def whole_log(self):
        return self.earlier_logs + (self.log if self.process else "")

    @property
    def status(self):
        status = super().status
        if (text := json.dumps(status["warnings"] + [status["lobby"]])) not in self.shown:
            self.shown.append(text)
        return status

    @property
    def lobby(self):
        return self.status["lobby"]

    def cli(self, *arguments, **options):
        result = super().cli(*arguments, **options)
        self.shown.append(result.output)
        return result

    def leaks(self):
        files = (path for path in self.data.parent.rglob("*") if path.is_file())
        texts = {str(path): path.read_bytes() for path in files if not _is_private(path)}
        texts["shown"] = "".join([*self.shown, self.whole_log]).encode()
        tokens = [token.encode() for token in self.site.issued]
        return [where for where, text in texts.items() if any(token in text for token in tokens)]

    def says(self, words):
        """Waits for a warning, and gives what the OLED has of it."""
        status = eventually(lambda: words in str((now := self.status)["warnings"]) and now)
        assert len(status["lobby"]["trouble"] or "") <= 25
        return status["lobby"]["trouble"]

    def sign_in(self, player, username, scopes="board:play"):
        token = self.site.token(username, scopes)
        result = self.cli("lichess", "sign-in", player, stdin=f"{token}\n")
        assert result.exit_code == 0, result.output
        return token

    def consent(self, player):
        """Gives the query that Lichess sends the browser back with."""
        url = urlsplit(self.client.post("/api/lichess/authorize", {"player": player}).json["url"])
        browser = Client(url.port)
        action = browser.get(f"{url.path}?{url.query}").text.split('"')[3]
        return dict(parse_qsl(urlsplit(browser.post(action, "").headers["Location"]).query))

    def sign_in_by_oauth(self, player):
        answer = self.client.post("/api/lichess/code", self.consent(player))
        self.shown.append(answer.text)
        assert answer.status == 200, answer.text
        return self.site.issued[-1]

    def begin(self, moves="", colour="black", **terms):
        """Alice accepts a challenge from someone who has that `colour`, and they play `moves`."""
        id = self.site.challenge("Rival", "Alice_L", Terms(colour=colour, **terms)).id
        eventually(lambda: self.lobby["challenges"])
        result = self.cli("lichess", "accept")
        assert result.exit_code == 0, result.output
        self.game = self.site.games[id]
        self.play_online(moves)
        return self.game

    def play_online(self, moves):
        for san in moves.split():
            if self.game.players[self.board.turn] == "Alice_L":
                self.make(san)
                self.await_arrival()
            else:
                self.game.play(san)
                self.carry_out(san)

    def make(self, san):
        self.move(san, then=0.3)
        self.tap("a")

    def await_arrival(self):
        eventually(lambda: self.game.board.move_stack[: self.board.ply()] == self.board.move_stack)

    def carry_out(self, san):
        uci = self.board.parse_san(san).uci()
        eventually(lambda: (now := self.status)["carry_out"] == uci or not now["playing"])
        self.move(san)
        eventually(lambda: self.status["carry_out"] != uci)

    def filed(self):
        eventually(lambda: not self.status["playing"])
        return self.status["game"]

    def own_moves(self):
        """Alice's, as the pieces were moved."""
        first = self.game.players[chess.WHITE] != "Alice_L"
        return [move.uci() for move in self.board.move_stack[first::2]]
