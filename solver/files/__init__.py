"""From a file of many deals to its rows, and from a row to its game."""
