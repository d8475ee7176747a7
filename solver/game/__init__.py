"""What a game is: cards, positions, rules and legal moves."""
