"""Opening names, from the Open Chess Naming catalogue (Club d'Escacs Figueres, CC BY 4.0)."""

from importlib.util import find_spec
from pathlib import Path


def opening_of(positions: list[str]) -> str | None:
    """The name of the last of these EPDs that has one, so that transpositions are found."""
    package = find_spec("ocn")
    if package is None or package.origin is None:
        return None
    plies = {epd: ply for ply, epd in enumerate(positions)}
    found = []
    # Read afresh each time: the package's own loader would keep the catalogue in memory.
    with (
        Path(package.origin)
        .with_name("data")
        .joinpath("ocn-1.positions.tsv")
        .open(encoding="utf-8") as table
    ):
        columns = next(table).split()
        epd, name, alias = map(columns.index, ("epd", "canonical_name", "transposes_to"))
        for line in table:
            row = line.split("\t")
            if row[epd] in plies:
                found.append((-plies[row[epd]], bool(row[alias]), len(row[name]), row[name]))
    return min(found)[-1] if found else None
