"""Makes a sound database of a damaged one, and says what was lost."""
