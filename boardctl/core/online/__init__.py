"""A game on Lichess, whose moves, clocks and result are the truth that the pieces follow."""
