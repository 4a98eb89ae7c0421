"""The club's password, which is kept out of the settings: they reach backups and the scanner."""

import re
from pathlib import Path

from boardctl.errors import BoardctlError
from boardctl.settings import Club

USER = "boardctl"


def read_password(settings: Club) -> str:
    try:
        with Path(settings.password_file).open(encoding="utf-8-sig", errors="replace") as file:
            password = file.read(4096).strip()
    except OSError as error:
        # Without the path, which could be a password put there by mistake.
        raise BoardctlError(f"cannot read club.password_file: {error.strerror}") from None
    if not re.fullmatch(r"[!-9;-~]{8,100}", password):
        raise BoardctlError(
            "club.password_file must hold 8 to 100 ASCII characters, with no space or colon"
        )
    return password
