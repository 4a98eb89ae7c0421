"""Spelling a name with the buttons alone. Traces of version 1 do so too: see first_menu.py."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from boardctl.core.commands import Command
from boardctl.core.snapshot import Snapshot
from boardctl.core.ui.menu_items import Item, Listing, Page

MAX_SPELLED = 16
_LETTER_GROUPS = ("abcde", "fghij", "klmno", "pqrst", "uvwxyz", " -.", "áäåçéè", "íñóöøüß")

WithName: TypeAlias = Callable[[str], "Command | Page"]


def spelling_page(
    is_free: Callable[[str], bool], then: WithName, name: str, _: Snapshot
) -> Listing:
    def letters(group: str, _: Snapshot) -> Listing:
        items = [
            Item(
                key.strip() or "space", partial(spelling_page, is_free, then, (name + key).title())
            )
            for key in group
        ]
        return Listing(f"{name}_", items, is_passing=True)

    groups = _LETTER_GROUPS if len(name) < MAX_SPELLED else ()
    items = [Item(" ".join(group).strip(), partial(letters, group)) for group in groups]
    if name.strip() and is_free(name.strip()):
        items.insert(0, Item("Done", then(name.strip())))
    return Listing(f"{name}_", items)
