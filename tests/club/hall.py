"""Real mosquitto on loopback, and boards that meet at it."""

import socket
import subprocess
import sys
from contextlib import closing

from paho.mqtt import publish

from tests.support import eventually
from tests.web.served import Served

PASSWORD = "three-rooks-9"


class Broker:
    def __init__(self, folder):
        self.folder, self.process, self.boards = folder, None, []
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.password_file = folder / "password"
        self.password_file.write_text(f"{PASSWORD}\n")

    def settings(self, board, password_file=None):
        return (
            f'[review]\nbackground = false\n[club]\nbroker = "127.0.0.1"\nport = {self.port}\n'
            f'board = {board}\npassword_file = "{password_file or self.password_file}"\n'
        )

    def start(self):
        config = self.folder / "broker.toml"
        config.write_text(self.settings(1))
        options = "--address", "127.0.0.1", "--config", config, "--data", self.folder
        command = [sys.executable, "-m", "boardctl", "broker", *options]
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        eventually(self._listens)
        return self

    def _listens(self):
        assert self.process.poll() is None, "the broker did not start"
        with closing(socket.socket()) as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def close(self):
        for board in self.boards:
            board.kill()
        self.process.kill()
        self.process.wait()

    def board(self):
        """Not yet started."""
        (self.folder / f"board-{len(self.boards)}").mkdir()
        self.boards.append(Served(self.folder / f"board-{len(self.boards)}" / "data"))
        return self.boards[-1]

    def say(self, *messages, password=PASSWORD):
        """Each is a topic and a payload, to be retained."""
        auth = password and {"username": "boardctl", "password": password}
        publish.multiple([(*each, 1, True) for each in messages], "127.0.0.1", self.port, auth=auth)
