"""Who plays: a person at the board, the computer, or someone far away."""

import unicodedata
from typing import Annotated, TypeAlias

from msgspec import UNSET, Meta, Struct, UnsetType

from boardctl.errors import InvalidInputError

SeatIndex: TypeAlias = Annotated[int, Meta(ge=0, le=1)]
"""One of a match's two seats, so that scores follow people and not colours or buttons."""

UNNAMED = ("Player 1", "Player 2")
MAX_NAME = 60
_JOINERS = "\u200c\u200d"  # Persian, Indic scripts and emoji need these inside a word
_BLANK_LETTERS = "\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0"


class Player(Struct, frozen=True, array_like=True, omit_defaults=True):
    """A person whom the board knows, from match to match."""

    id: int
    name: str
    matches: int = 0  # in which this entry was seated; at none it is forgotten
    hidden: bool = False
    renamed: bool = False  # so that this spelling holds in every match
    merged_into: int | None = None  # the entry is kept, so that the merge can be undone


class Human(Struct, frozen=True, tag="human"):
    player: int | None = None  # a `Player`'s id, or None while the seat is unnamed
    entered_as: int | UnsetType = UNSET  # the entry that was seated, if it is merged into `player`

    @property
    def entry(self) -> int | None:
        return self.player if self.entered_as is UNSET else self.entered_as


class Computer(Struct, frozen=True, tag="computer"):
    level: int


class Remote(Struct, frozen=True, tag="remote"):
    site: str
    account: str


Seat: TypeAlias = Human | Computer | Remote


def folded(name: str) -> str:
    """Equal for two spellings of one name."""
    return unicodedata.normalize("NFC", " ".join(name.split())).casefold()


def clean_names(first: str, second: str) -> tuple[str, str]:
    first, second = _clean_name(first), _clean_name(second)
    if first.casefold() == second.casefold():
        raise InvalidInputError(f"both players are called {first!r}; give them different names")
    return first, second


def _clean_name(text: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if not 0 < len(name) <= MAX_NAME:
        raise InvalidInputError(f"a name needs 1 to {MAX_NAME} characters")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise InvalidInputError(f"the name {name!r} holds a control character")
    return name


def new_names(first: str, second: str) -> tuple[str, str]:
    """Stricter than `clean_names`, which must also pass whatever a board has stored."""
    names = new_name(first), new_name(second)
    clean_names(*(name.translate(dict.fromkeys(map(ord, _JOINERS))) for name in names))
    return names


def new_name(text: str) -> str:
    name = _clean_name(text)
    hidden = (letter for letter in name if _is_invisible(letter) and letter not in _JOINERS)
    if any(hidden) or name != name.strip(_JOINERS) or not any(map(_is_inked, name)):
        raise InvalidInputError(
            f"the name {name!a} holds an invisible or direction-changing character"
        )
    return name


def tidied_name(text: str) -> str:
    """For a name from a file, which nobody is there to retype. It may come to nothing."""
    if not (text.isascii() and text.isprintable()):
        letters = unicodedata.normalize("NFC", " ".join(text.split()))
        text = "".join(c for c in letters if c in _JOINERS or _is_shown(c))
    name = " ".join(text.split())[:MAX_NAME].strip(f" {_JOINERS}")
    return name if any(map(_is_inked, name)) else ""


def _is_shown(letter: str) -> bool:
    return unicodedata.category(letter) not in ("Cc", "Cs") and not _is_invisible(letter)


def _is_invisible(letter: str) -> bool:
    return unicodedata.category(letter) == "Cf" or letter in _BLANK_LETTERS


def _is_inked(letter: str) -> bool:
    return unicodedata.category(letter)[0] in "LNPS"
