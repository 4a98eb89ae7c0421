import os
import pty
import re
import signal
import subprocess
import sys

from tests.web.served import Client

# The match itself is tested without a terminal; here it would only be waited for.
WITHOUT_THE_MATCH = (
    "import boardctl.cli.demo as demo; demo.evening = lambda *_, **__: [];"
    "from boardctl.cli import main; main(['demo'])"
)


def test_in_a_terminal_the_demo_offers_a_board_until_it_is_interrupted():
    ours, theirs = pty.openpty()
    demo = subprocess.Popen([sys.executable, "-c", WITHOUT_THE_MATCH], stdin=theirs, stdout=theirs)
    os.close(theirs)
    try:
        with os.fdopen(ours, errors="replace") as terminal:
            offers = (re.search(r"http://127.0.0.1:(\d+)/#/try", line) for line in terminal)
            client = Client(int(next(filter(None, offers))[1]))
            assert client.get("/api/session").json["simulated"]
            demo.send_signal(signal.SIGINT)
            assert demo.wait(30) == 0
    finally:
        demo.kill()
