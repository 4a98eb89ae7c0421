"""Works out the rest of a game after a move has been retyped. It changes nothing itself."""
