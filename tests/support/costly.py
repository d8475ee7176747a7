"""Layouts at the limits, on which a search would run for minutes if it were let."""

import random

from caddie.solver import Layout, Rules, read_game
from caddie.solver.game.catalogue import DRAW_RULES, GOLF_RULES
from caddie.solver.game.layouts import MOST_SLOTS, MOST_STOCK

UNCOVERED = {"covered_by": [[]] * 64, "decks": 2, "jokers": 4}
SIXTEEN_COLUMNS = {"columns": 16, "rows": 4, "decks": 2, "jokers": 4}
ENDLESS_QUESTION = {"rules": "golf-a", "layout": {"covered_by": [[]] * 64, "decks": 2, "stock": 4}}
ENDLESS_JOB = {"range": {"first": "1", "count": 100}, "layout": SIXTEEN_COLUMNS, "max_states": 200_000_000}


def large_game(seed):
    """Of any size and shape that is allowed, with the largest favoured, a few moves in."""
    chooser = random.Random(seed)
    slots = chooser.choice([MOST_SLOTS, MOST_SLOTS, chooser.randint(20, MOST_SLOTS)])
    if chooser.random() < 0.5:
        columns = chooser.choice([7, 8, 16, 32, chooser.randint(4, slots)])
        table = {"columns": min(columns, slots), "rows": min(max(slots // columns, 1), chooser.choice([5, 64]))}
        slots = table["columns"] * table["rows"]
    else:
        density = chooser.choice([0, 0.01, 0.05, 0.5])
        table = {"covered_by": [[c for c in range(s + 1, slots) if chooser.random() < density] for s in range(slots)]}
    decks = 2 if slots > 40 else chooser.choice([1, 2])
    stock = min(chooser.choice([0, 4, 16, MOST_STOCK]), 52 * decks - slots - 1)
    hidden = [slot for slot in range(slots) if chooser.random() < 0.5] if chooser.random() < 0.3 else []
    layout = Layout(**table, decks=decks, jokers=chooser.choice([0, 0, 4]), stock=stock, face_down=hidden)
    game = read_game(seed + 1, rules=Rules(chooser.choice(GOLF_RULES), chooser.choice([*DRAW_RULES]), layout=layout))
    for _ in range(chooser.choice([0, 3, 12])):
        game = game.after(*game.legal_moves()[:1])
    return game
