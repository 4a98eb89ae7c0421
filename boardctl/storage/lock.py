"""One daemon for each data folder."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from boardctl.errors import RefusedError, StorageError
from boardctl.storage.scratch import finish_interrupted, locked


@contextmanager
def sole_use_of(data: Path) -> Iterator[None]:
    """It first clears up after a holder that was killed."""
    with ExitStack() as stack:
        try:
            data.mkdir(mode=0o700, parents=True, exist_ok=True)
            stack.enter_context(locked(data))
        except BlockingIOError:
            raise RefusedError(
                f"another boardctl daemon is using {data}; stop it, or choose a folder with --data"
            ) from None
        except OSError as error:
            raise StorageError(f"cannot use {data} for the games: {error.strerror}") from None
        finish_interrupted(data)
        yield
