"""From a name to cards: deal numbers and deal codes."""
