"""One thing that the doctor has checked."""

from msgspec import Struct


class Finding(Struct, frozen=True):
    subject: str
    text: str  # short enough for the OLED
    fix: str | None = None  # None when all is well
