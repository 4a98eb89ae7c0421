import threading

import pytest

from boardctl.settings import Broadcast
from tests.services.lichess import ROUND, TOKEN, Lichess


@pytest.fixture
def lichess(tmp_path):
    with Lichess() as server:
        (tmp_path / "token").write_text(f"{TOKEN}\n")
        address = f"http://127.0.0.1:{server.server_port}"
        server.settings = Broadcast(ROUND, str(tmp_path / "token"), address)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.answering.set()
        server.shutdown()
