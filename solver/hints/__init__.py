"""The value of a move to a player who cannot see the stock."""
