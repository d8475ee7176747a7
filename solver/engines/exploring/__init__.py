"""Play with some cards unknown, by a player who can undo."""
