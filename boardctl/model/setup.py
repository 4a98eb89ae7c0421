"""The kinds of chess that the board follows."""

from typing import Annotated, Literal, TypeAlias

import chess
import chess.variant
from msgspec import Meta, Struct

from boardctl.errors import BoardctlError

Variant: TypeAlias = Literal["standard", "chess960", "threecheck", "kingofthehill"]
StartNumber: TypeAlias = Annotated[int, Meta(ge=0, le=959)]

ORTHODOX_START = 518

VARIANT_NAMES: dict[Variant, str] = {
    "standard": "Standard",
    "chess960": "Chess960",
    "threecheck": "Three-check",
    "kingofthehill": "King of the Hill",
}
_OTHER_NAMES: dict[Variant, tuple[str, ...]] = {
    "standard": ("chess", "normal", "classical", "fromposition"),
    "chess960": ("960", "fischerandom", "fischerrandom"),
    "threecheck": ("3check",),
    "kingofthehill": ("koth",),
}


class Setup(Struct, frozen=True):
    """The rules and the start position of one game."""

    variant: Variant = "standard"
    position: StartNumber = ORTHODOX_START

    def board(self) -> chess.Board:
        match self.variant:
            case "standard":
                return chess.Board()
            case "chess960":
                return chess.Board.from_chess960_pos(self.position)
            case "threecheck":
                return chess.variant.ThreeCheckBoard()
            case "kingofthehill":
                return chess.variant.KingOfTheHillBoard()


def variant_named(text: str) -> Variant:
    """Takes any spacing and case, and the other names that PGN files use."""
    letters = "".join(filter(str.isalnum, text.lower()))
    for variant, others in _OTHER_NAMES.items():
        if letters == variant or letters in others:
            return variant
    raise BoardctlError(f"unknown variant {text[:30]!r}; choose from {', '.join(VARIANT_NAMES)}")
