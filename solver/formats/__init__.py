"""One game, solution or answer, to and from text and JSON."""
