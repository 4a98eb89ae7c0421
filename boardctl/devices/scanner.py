"""Reads the reed matrix and the two buttons through gpiozero pins.

Only the selected line is ever an output; the other fifteen are inputs. Two outputs therefore
never meet through the switches, whichever diodes are missing and however the wires are mixed up.
"""

from collections.abc import Sequence
from time import perf_counter
from typing import TypeAlias

from gpiozero import Factory, Pin

from boardctl.devices.pins import claim_input
from boardctl.model.events import Squares
from boardctl.settings import Wiring

PULL_AGAINST = {"low": "up", "high": "down"}

Sweep: TypeAlias = list[tuple[Pin, list[tuple[Pin, Squares]]]]
"""Each line to select, with the lines to read meanwhile and the square where they cross."""


class Scanner:
    """Claims the pins of `wiring`. Closing `factory` gives them back."""

    def __init__(self, wiring: Wiring, factory: Factory) -> None:
        self._active = wiring.active == "high"
        self._pressed = wiring.buttons_active == "high"
        self._pull = PULL_AGAINST[wiring.active]
        self._settle = wiring.settle_microseconds / 1e6
        self._rows = [claim_input(factory, pin, self._pull) for pin in wiring.rows]
        self._columns = [claim_input(factory, pin, self._pull) for pin in wiring.columns]
        button_pull = PULL_AGAINST[wiring.buttons_active]
        self._button_a = claim_input(factory, wiring.button_a, button_pull)
        self._button_b = claim_input(factory, wiring.button_b, button_pull)
        self._forward = _plan(self._rows, self._columns, along_files=wiring.transposed)
        self._reversed = _plan(self._columns, self._rows, along_files=not wiring.transposed)

    def scan(self) -> tuple[Squares, bool, bool]:
        """The closed switches, and whether buttons A and B are down."""
        return self._sweep(self._forward), *self.buttons()

    def buttons(self) -> tuple[bool, bool]:
        return self._button_a.state == self._pressed, self._button_b.state == self._pressed

    def scan_reversed(self) -> Squares:
        """The squares that conduct against the diodes: none, on a sound board.

        A closed switch with no diode shows here and in `scan`. One whose diode is the wrong
        way round shows only here.
        """
        # RPi.GPIO drops the pull of a pin that has been an output.
        for row in self._rows:
            row.pull = self._pull
        conducting = self._sweep(self._reversed)
        for column in self._columns:
            column.pull = self._pull
        return conducting

    def _sweep(self, sweep: Sweep) -> Squares:
        closed, active, settle = 0, self._active, self._settle
        for selected, crossings in sweep:
            try:
                selected.output_with_state(active)
                if settle:
                    # A sleep this short can overrun a hundredfold.
                    settled = perf_counter() + settle
                    while perf_counter() < settled:
                        pass
                for line, square in crossings:
                    if line.state == active:
                        closed |= square
            finally:
                selected.function = "input"
        return closed


def _plan(selected: Sequence[Pin], read: Sequence[Pin], *, along_files: bool) -> Sweep:
    outer, inner = (1, 8) if along_files else (8, 1)
    return [
        (line, [(other, 1 << (i * outer + j * inner)) for j, other in enumerate(read)])
        for i, line in enumerate(selected)
    ]
