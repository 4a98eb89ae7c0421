"""The menu while it is open: which page shows, and what a choice gives."""

from collections.abc import Callable

from boardctl.core import commands as do
from boardctl.core.snapshot import MenuView, Snapshot
from boardctl.core.ui.menu_items import Item, Listing, Menu, Page
from boardctl.model.events import End

STEP_BUTTON: End = "a"


class OpenMenu:
    """Its methods change nothing but the page. The rest is in the commands that they give."""

    def __init__(self, menu: Menu, look: Callable[[], Snapshot]) -> None:
        self._menu, self._look = menu, look
        self._pages: list[tuple[Page, int]] = [(menu.first_page, 0)]  # each with its cursor
        self._listing: Listing | None = None
        self._key: str | None = None  # that a piece was last put on

    def view(self) -> MenuView:
        listing = self._open_listing()
        labels = tuple(item.label for item in listing.items)
        cursor = self._pages[-1][1] % len(labels)
        return MenuView(listing.title, labels, cursor, listing.note, self._key)

    def refresh(self) -> None:
        self._listing = None

    def point_at(self, key: str) -> None:
        self._key = key

    def tap(self, end: End) -> list[do.Command]:
        listing, cursor = self._open_listing(), self._pages[-1][1]
        if listing.typing and end != STEP_BUTTON:
            page = listing.typing.with_letter(self._key) if self._key else None
            return self._go_to([*self._pages, (page, 0)]) if page else []
        if not listing.typing and end == STEP_BUTTON:
            return self._step(+1)
        return self._choose(listing.items[cursor % len(listing.items)])

    def keep_down(self, end: End) -> list[do.Command]:
        """The opposite of a tap."""
        is_a_step = end == STEP_BUTTON and not self._open_listing().typing
        return self._step(-1) if is_a_step else self.back()

    def back(self) -> list[do.Command]:
        pages = self._pages[:-1]
        if pages and self._menu.steps_back and pages[-1][0](self._look()).is_passing:
            pages.pop()
        return self._go_to(pages) if pages else [do.Show()]

    def _step(self, by: int) -> list[do.Command]:
        page, cursor = self._pages[-1]
        self._pages[-1] = page, cursor + by
        return []

    def _choose(self, item: Item) -> list[do.Command]:
        action = item.action
        if action is None:
            return self.back()
        if not callable(action) and not isinstance(action, tuple):
            action = self._menu.question_for(action, self._look()) or (action,)
        if isinstance(action, tuple):
            return [*action, do.Show("menu")] if item.stays else [*action]
        return self._go_to([*self._pages, (action, 0)])

    def _go_to(self, pages: list[tuple[Page, int]]) -> list[do.Command]:
        """The trace must say when the board is a keyboard, since its pieces then make no move."""
        was_typing = bool(self._open_listing().typing)
        self._pages = pages
        self.refresh()
        if was_typing == bool(self._open_listing().typing):
            return []
        self._key = None
        return [do.Show("menu" if was_typing else "keyboard")]

    def _open_listing(self) -> Listing:
        if self._listing is None:
            self._listing = self._pages[-1][0](self._look())
        return self._listing
