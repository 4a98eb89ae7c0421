"""What the player's hand has last done, as far as sending and carrying out depend on it."""

from dataclasses import dataclass

from boardctl.model.events import Seconds

TO_THE_BUTTON: Seconds = 0.1  # a press that is quicker came from the other hand
PRESS_WAITS: Seconds = 0.5  # for a piece that is still on its way


@dataclass(frozen=True, slots=True)
class Hand:
    still: Seconds  # since a switch changed
    since_press: Seconds | None  # one that has not been acted on

    @property
    def has_pressed(self) -> bool:
        return self.since_press is not None

    @property
    def pressed_after_landing(self) -> bool:
        return self.since_press is not None and self.since_press <= self.still

    @property
    def is_press_overdue(self) -> bool:
        return self.since_press is not None and self.since_press >= PRESS_WAITS
