"""The package around the stand-in for RPi.GPIO."""
