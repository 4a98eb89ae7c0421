"""A reed-switch chess board, clock and match scorewriter for the Raspberry Pi."""

__version__ = "0.1.0"
