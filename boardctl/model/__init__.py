"""What a game is: its set-up, players, moves, clock and result."""
