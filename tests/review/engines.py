"""The engines that the tests of review need."""

import pytest

from boardctl.services.engine import programs

needs_engines = pytest.mark.skipif(
    not (programs.installed("stockfish") and programs.installed("fairy-stockfish")),
    reason="install the engines with `sudo apt install stockfish fairy-stockfish`",
)

SCHOLARS_MATE = "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#"


def only(names, folder, monkeypatch):
    folder.mkdir()
    for name in ("nice", *names):
        (folder / name).symlink_to(programs.installed(name))
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setattr(programs, "DEBIANS_FOLDER", str(folder))
