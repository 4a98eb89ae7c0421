"""Draws the wiring diagrams and the drilling template. Not part of the installed program."""
