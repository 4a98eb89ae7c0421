"""The two buttons and the menu."""
