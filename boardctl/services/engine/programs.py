"""Finds an engine's program."""

import os
import shutil

from boardctl.services.engine.failures import EngineError
from boardctl.settings import EngineSettings

INSTALL = "sudo apt install fairy-stockfish"
DEBIANS_FOLDER = "/usr/games"  # not on a service's PATH


def installed(program: str) -> str | None:
    return shutil.which(program, path=os.pathsep.join([*os.get_exec_path(), DEBIANS_FOLDER]))


def path_of(program: str) -> str:
    """Refuses one that is missing, saying how to get it."""
    if found := installed(program):
        return found
    if program == EngineSettings().program:
        raise EngineError("No engine installed", f"no engine is installed; run: {INSTALL}")
    raise EngineError(
        "Engine not found",
        f"engine.program is {program!r}, which is not a program that can be run; "
        f"correct it, or remove it and run: {INSTALL}",
    )
