"""Small files that a power cut leaves whole: with the old content or the new."""

import os
from contextlib import suppress
from functools import partial
from pathlib import Path


def write_atomically(path: Path, content: bytes, mode: int | None = None) -> None:
    """Waits for the disk. Without a `mode` the umask decides. Raises OSError."""
    draft = path.with_name(f"{path.name}.new")
    draft.unlink(missing_ok=True)  # left by a power cut, perhaps with another owner or mode
    try:
        # Private from the start, since a file that someone has opened stays open to them.
        with open(draft, "xb", opener=partial(os.open, mode=mode or 0o666)) as file:
            if mode is not None:
                os.fchmod(file.fileno(), mode)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError:
        with suppress(OSError):
            draft.unlink()
        raise
    _sync_folder(path.parent)


def _sync_folder(folder: Path) -> None:
    """Without this a power cut could undo the renaming."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
