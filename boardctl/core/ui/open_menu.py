"""The menu while it is open: which page shows, and what a choice gives."""

from collections.abc import Callable

from boardctl.core import commands as do
from boardctl.core.snapshot import MenuView, Snapshot
from boardctl.core.ui.menu_items import Listing, Menu, Page
from boardctl.model.events import End

STEP_BUTTON: End = "a"


class OpenMenu:
    """`tap` and `back` change nothing but the page. The rest is in the commands that they give."""

    def __init__(self, menu: Menu, look: Callable[[], Snapshot]) -> None:
        self._menu, self._look = menu, look
        self._pages: list[tuple[Page, int]] = [(menu.first_page, 0)]  # each with its cursor
        self._listing: Listing | None = None

    def view(self) -> MenuView:
        listing = self._open_listing()
        labels = tuple(item.label for item in listing.items)
        return MenuView(listing.title, labels, self._pages[-1][1] % len(labels), listing.note)

    def refresh(self) -> None:
        self._listing = None

    def tap(self, end: End) -> list[do.Command]:
        page, cursor = self._pages[-1]
        if end == STEP_BUTTON:
            self._pages[-1] = page, cursor + 1
            return []
        items = self._open_listing().items
        item = items[cursor % len(items)]
        action = item.action
        if action is None:
            return self.back()
        if not callable(action) and not isinstance(action, tuple):
            action = self._menu.question_for(action, self._look()) or (action,)
        if isinstance(action, tuple):
            return [*action, do.Show("menu")] if item.stays else [*action]
        self._pages.append((action, 0))
        self.refresh()
        return []

    def back(self) -> list[do.Command]:
        if len(self._pages) == 1:
            return [do.Show()]
        self._pages.pop()
        self.refresh()
        return []

    def _open_listing(self) -> Listing:
        if self._listing is None:
            self._listing = self._pages[-1][0](self._look())
        return self._listing
