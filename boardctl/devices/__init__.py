"""The pins, the buzzer and the display, and what can go wrong with them."""
