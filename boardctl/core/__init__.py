"""The game as a function of timed events: no I/O, no threads, and no clock but theirs."""
