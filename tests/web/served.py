"""A daemon with its page, and a small client for it."""

import http.client
import json
import re
from contextlib import closing
from dataclasses import dataclass

from tests.support import Daemon, eventually

# As on the board, but reachable from this machine alone.
LAN = '[web]\naddress = "127.0.0.1"\n'


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def text(self):
        return self.body.decode()


class Client:
    """Keeps its cookie, as a browser does."""

    def __init__(self, port):
        self.port = port
        self.cookie = ""

    def open(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        usual = {"Cookie": self.cookie, "Content-Type": "application/json", "Connection": "close"}
        text = json.dumps(body) if isinstance(body, dict) else body
        connection.request(method, path, text, usual | (headers or {}))
        return closing(connection.getresponse())

    def request(self, method, path, body=None, headers=None):
        with self.open(method, path, body, headers) as response:
            self.cookie = response.getheader("Set-Cookie", self.cookie).partition(";")[0]
            return Answer(response.status, response.headers, response.read())

    def get(self, path, headers=None):
        return self.request("GET", path, headers=headers)

    def post(self, path, body, headers=None):
        return self.request("POST", path, body, headers)

    def command(self, name, **fields):
        answer = self.post("/api/command", {"do": name, **fields})
        assert answer.status == 200, answer.text
        return answer.json


def events(response):
    return (json.loads(line[5:]) for line in response if line.startswith(b"data:"))


class Served(Daemon):
    def serve(self, *arguments, settings="", port=0):
        self.launch(*arguments, settings=settings, port=port)
        return self.await_page()

    def launch(self, *arguments, settings="", port=0):
        config = self.data.with_name("settings.toml")
        config.write_text(settings)
        with self.data.with_name("log").open("w") as log:
            self.start("--port", str(port), "--config", config, *arguments, stderr=log)

    def await_page(self):
        found = eventually(lambda: re.search(r"the page is at (http://[\d.]+:(\d+))", self.log))
        self.url, self.port = found[1], int(found[2])
        self.client = Client(self.port)
        eventually(lambda: self.client.get("/").status == 200)
        return self

    @property
    def log(self):
        return self.data.with_name("log").read_text()

    def code(self):
        return re.search(r"\d{4} \d{4}", self.cli("phones", "pair").output)[0]

    def paired(self, name="Phone"):
        client = Client(self.port)
        assert client.post("/api/pair", {"code": self.code(), "name": name}).status == 200
        return client
