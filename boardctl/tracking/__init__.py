"""Works out the moves by holding the switches against the legal moves."""
