"""Goes over a finished game with an engine: what went wrong, and why."""

INDEXED = "indexed"  # the worker prints this once the players' index is up to date
