"""The Pi's GPIO lines, through each of the libraries that can work them."""
