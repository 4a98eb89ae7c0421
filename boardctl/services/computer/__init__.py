"""The computer opponent: a UCI engine, and levels that err as people do."""
