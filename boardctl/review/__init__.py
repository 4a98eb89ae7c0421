"""Goes over a finished game with an engine: what went wrong, and why."""
