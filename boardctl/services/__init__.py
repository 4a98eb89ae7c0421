"""Work beside the game that may fail without stopping it."""
