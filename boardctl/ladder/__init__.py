"""Ratings and cross-tables. `ratings.ranking` is the calculation; `cache` keeps it up to date."""
