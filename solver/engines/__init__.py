"""Compiled search. `records` packs a position for it, and `scoring` asks it."""
