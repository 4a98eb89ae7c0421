"""Steps through the moments that decided the last game. The daemon has their words."""

from dataclasses import replace

from boardctl.core.commands import OfferMoments
from boardctl.core.snapshot import Snapshot
from boardctl.core.ui.analysis import BACK_BUTTON
from boardctl.model.events import End


class MomentsOnOffer:
    def __init__(self) -> None:
        self.offer: OfferMoments | None = None
        self.place = 0

    def tap(self, end: End) -> None:
        self.place += -1 if end == BACK_BUTTON else 1

    def added_to(self, view: Snapshot) -> Snapshot:
        """The offer lapses when its game changes, or another begins."""
        offer, game = self.offer, view.game
        if not (offer and offer.count and game) or view.playing:
            return view
        if (game.id, game.revision) != (offer.game, offer.revision):
            return view
        return replace(view, moments=offer.count, moment=self.place % offer.count)
