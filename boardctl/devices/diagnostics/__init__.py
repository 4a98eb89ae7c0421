"""What `boardctl doctor` and `boardctl calibrate` know: faults, their cures, and wiring."""
