"""A board without a Pi: the matrix at the pins, and hands that play on it."""
