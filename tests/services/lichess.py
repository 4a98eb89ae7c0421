"""A stand-in for a Lichess broadcast round, with the habits that it keeps quiet about."""

import io
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import chess.pgn

ROUND, TOKEN = "Ab3dEf7h", "lip_StandInToken"
ROOM = 100


class Chapter:
    def __init__(self, game):
        self.fen = game.board().fen()  # kept, whatever is pushed into the chapter later
        self.update(game)

    def update(self, game):
        self.tags, self.moves = game.headers, [node.san() for node in game.mainline()]

    @property
    def clock(self):
        """The seconds that each side is shown to start with."""
        found = re.fullmatch(r"(\d+)(\+\d+)?", self.tags.get("TimeControl", ""))
        return found and int(found[1]) * (60 if int(found[1]) <= 180 else 1)


class Lichess(HTTPServer):
    """Gives its `answers` in turn, and then accepts everything."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Push)
        self.answers, self.pushes, self.chapters = [], [], {}
        self.answering = threading.Event()
        self.answering.set()

    def accept(self, pgn):
        text, reports = io.StringIO(pgn), []
        while game := chess.pgn.read_game(text):
            tags = game.headers
            reports.append({"tags": dict(tags), "moves": game.end().ply()})
            names = tags["White"], tags["Black"]
            if any(len(name) < 2 or name.lower() == "unknown" for name in names):
                continue
            key = tags["Event"], tags["Site"], tags["Round"], *names
            if key in self.chapters:
                self.chapters[key].update(game)
            elif len(self.chapters) < ROOM:
                self.chapters[key] = Chapter(game)
        return 200, {"games": reports}


class _Push(BaseHTTPRequestHandler):
    def do_POST(self):
        pgn = self.rfile.read(int(self.headers["Content-Length"])).decode()
        if self.path != f"/api/broadcast/round/{ROUND}/push":
            status, answer = 404, {"error": "Not found"}
        elif self.headers["Authorization"] != f"Bearer {TOKEN}":
            status, answer = 401, {"error": "No such token"}
        elif self.headers.get_content_type() != "text/plain":
            status, answer = 400, {"error": "Not text"}
        else:
            answers = self.server.answers
            status, answer = answers.pop(0) if answers else self.server.accept(pgn)
            self.server.pushes.append(pgn)
        self.server.answering.wait()
        if status:  # otherwise the line just goes dead
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_):
        pass
