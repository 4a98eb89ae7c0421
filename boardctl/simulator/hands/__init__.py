"""Simulated hands that play a game on the switches, tidily or carelessly, from a seed."""

from boardctl.simulator.hands.habits import BLITZ, CLUB, FAULTY, PACKING_UP, TIDY, Habits
from boardctl.simulator.hands.packing import set_up_again, start_squares
from boardctl.simulator.hands.players import Performance, play_game

__all__ = [
    "BLITZ",
    "CLUB",
    "FAULTY",
    "PACKING_UP",
    "TIDY",
    "Habits",
    "Performance",
    "play_game",
    "set_up_again",
    "start_squares",
]
