"""Brings games from other boards and sites into the archive."""
