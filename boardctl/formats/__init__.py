"""PGN, traces and the API's answers, each read and written in one place."""
