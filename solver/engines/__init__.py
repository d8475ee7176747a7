"""Compiled search. `engine.py` chooses an engine for some rules, and `records.py` packs positions for it."""
