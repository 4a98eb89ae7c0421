"""What menus are made of. A page is a function of the snapshot, so it shows no stale value."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from boardctl.core.commands import Command
from boardctl.core.snapshot import Snapshot

Page: TypeAlias = Callable[[Snapshot], "Listing"]


@dataclass(frozen=True, slots=True)
class Item:
    """Choosing it gives one or more commands, opens a page, or, with None, goes back."""

    label: str
    action: "Command | tuple[Command, ...] | Page | None"
    stays: bool = False  # the menu stays open after the command


@dataclass(frozen=True, slots=True)
class Typing:
    with_letter: Callable[[str], Page | None]


@dataclass(frozen=True, slots=True)
class Listing:
    title: str
    items: Sequence[Item]
    note: str = ""  # a sentence above the items
    typing: Typing | None = None  # the board is a keyboard, and the one item ends the typing
    is_passing: bool = False  # going back skips it


@dataclass(frozen=True, slots=True)
class Menu:
    first_page: Page
    # The page that asks about a command before it is given, if it needs asking about.
    question_for: Callable[[Command, Snapshot], Page | None] = lambda _, __: None
    opens_from_question: bool = False  # by keeping one button down at "Who won?"
    steps_back: bool = False  # by keeping one button down


def fixed(title: str, items: Sequence[Item], note: str = "") -> Page:
    return lambda _: Listing(title, items, note)


def confirm(question: str, action: Command, note: str = "") -> Page:
    return fixed(question, [Item("No", None), Item("Yes", (action,))], note)
