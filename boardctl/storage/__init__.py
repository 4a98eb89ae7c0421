"""Games, matches and the state to resume from, in SQLite."""
