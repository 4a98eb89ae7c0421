"""One daemon for each data folder."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from boardctl.errors import RefusedError, StorageError


@contextmanager
def sole_use_of(data: Path) -> Iterator[None]:
    """Locks the folder itself: that works on a full or read-only disk, and ends with us."""
    try:
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder = os.open(data, os.O_RDONLY | os.O_DIRECTORY)
    except OSError as error:
        raise StorageError(f"cannot use {data} for the games: {error.strerror}") from None
    try:
        try:
            fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise RefusedError(
                f"another boardctl daemon is using {data}; stop it, or choose a folder with --data"
            ) from None
        yield
    finally:
        os.close(folder)
