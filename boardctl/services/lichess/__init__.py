"""Talks to Lichess, after https://lichess.org/api. Only `transport` loads httpx."""
