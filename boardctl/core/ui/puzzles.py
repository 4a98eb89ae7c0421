"""Who has puzzles, and who is solving them. The daemon has the puzzles themselves."""

from dataclasses import replace

from boardctl.core.snapshot import Snapshot, Solver


class PuzzlesOnOffer:
    def __init__(self) -> None:
        self.names: tuple[str, ...] = ()
        self.solver: Solver | None = None

    def tap(self) -> None:
        if self.solver:
            self.solver = replace(self.solver, taps=self.solver.taps + 1)

    def added_to(self, view: Snapshot) -> Snapshot:
        if view.playing or not (self.names or self.solver):
            return view
        solver = self.solver if view.screen == "puzzle" else None
        return replace(view, puzzles_for=self.names, solver=solver)
