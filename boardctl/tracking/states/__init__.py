"""What the tracker does in each of its states. `machine.py` joins them up."""
