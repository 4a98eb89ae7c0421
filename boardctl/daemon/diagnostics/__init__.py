"""The doctor's checks and calibration, run inside the daemon so that they can share its pins."""
