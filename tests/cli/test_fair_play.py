"""No engine helps with a game that is going on on Lichess."""

from contextlib import closing

from boardctl import paths
from boardctl.core import commands as do
from boardctl.storage.store import Store
from tests.core.on_lichess import OnLichess
from tests.support import OPENING, boardctl, needs_engine


def save(table, data):
    with closing(Store(paths.database(data))) as store:
        store.save(table.session.core.state(), table.games.values(), 1)


@needs_engine
def test_a_review_waits_until_the_game_is_over(tmp_path):
    def review(source, stdin=None):
        return boardctl("review", source, "--data", tmp_path, stdin=stdin)

    table = OnLichess()
    table.play_both(OPENING)
    save(table, tmp_path)
    assert "in play" in review(1).stderr
    assert "no engine may run" in review("-", "1. f3 e5 2. g4 Qh4# 0-1").stderr
    table.command(do.Adjourn())
    save(table, tmp_path)
    pgn = boardctl("export", "--data", tmp_path).stdout
    assert "still going on" in review("-", pgn).stderr
    assert review("-", "1. f3 e5 2. g4 Qh4# 0-1").exit_code == 0
    table.update(status="draw")
    save(table, tmp_path)
    assert review(1).exit_code == 0
