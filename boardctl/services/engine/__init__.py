"""A UCI engine, for whatever needs one. Only `process` loads `chess.engine`."""
