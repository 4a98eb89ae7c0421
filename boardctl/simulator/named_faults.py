"""Turns the words of `--fault` into a defective board."""

from collections.abc import Iterable
from random import Random

import chess
from msgspec.structs import replace

from boardctl.errors import BoardctlError
from boardctl.model.events import ENDS
from boardctl.settings import Wiring
from boardctl.simulator.defects import ALL_SQUARES, Defects

_ON_SQUARES = {
    "dead": "dead",
    "stuck": "stuck",
    "chattering": "chattering",
    "no-diode": "missing_diodes",
    "reversed-diode": "reversed_diodes",
}
_ON_LINES = {"broken-row": "broken_rows", "broken-column": "broken_columns"}
_SQUARES = {"all": ALL_SQUARES} | dict(zip(chess.SQUARE_NAMES, chess.BB_SQUARES, strict=True))


def defects_named(faults: Iterable[str], wiring: Wiring, seed: int) -> Defects:
    defects, whim = Defects(seed=seed), Random(seed)
    for fault in faults:
        kind, _, place = fault.lower().partition("=")
        wiring = defects.wiring or wiring
        if (field := _ON_SQUARES.get(kind)) and place in _SQUARES:
            defects = replace(defects, **{field: getattr(defects, field) | _SQUARES[place]})
        elif (field := _ON_LINES.get(kind)) and place in chess.RANK_NAMES:
            defects = replace(defects, **{field: (*getattr(defects, field), int(place) - 1)})
        elif kind == "stuck-button" and place in ENDS:
            defects = replace(defects, stuck_buttons=(*defects.stuck_buttons, place))
        elif fault.lower() == "shuffled":
            rows, columns = (tuple(whim.sample(pins, 8)) for pins in (wiring.rows, wiring.columns))
            defects = replace(defects, wiring=replace(wiring, rows=rows, columns=columns))
        elif fault.lower() == "transposed":
            defects = replace(defects, wiring=replace(wiring, transposed=not wiring.transposed))
        else:
            raise BoardctlError(f"unknown fault {fault!r}; `boardctl run --help` lists them")
    return defects
