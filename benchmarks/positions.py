"""Mid-game positions for measuring and calibrating hints, and their exact values."""

import random
from dataclasses import replace
from itertools import islice

from caddie.solver.deals.decks import lay_out
from caddie.solver.deals.numbers import DealNumber
from caddie.solver.game.rules import Rules
from caddie.solver.game.table import Game, Table
from caddie.solver.hints import fair


def mid_game(number: int, rules: Rules, work: tuple[float, float], *, whole_waste: bool = True) -> Game | None:
    """A position from careless play of a deal, with a choice of moves and an exact cost within `work`."""
    chance = random.Random(number)
    table = Table(lay_out(DealNumber("pysolfc", number).decks(), rules), rules)
    candidates = []
    while moves := table.legal_moves():
        position = table.position()
        if not whole_waste:
            position = replace(position, waste=position.waste[-chance.choice((1, 1, 5, 10)) :])
        view = fair.View.of(position, rules)
        if len(moves) > 1 and work[0] <= fair.work_needed(view, view.exact_groups) < work[1]:
            candidates.append(position)
        plays = table.plays()
        table.make(chance.choice(plays if plays and chance.random() < 0.9 else moves))
    return Game(chance.choice(candidates), rules) if candidates else None


def sample_positions(count: int) -> list[Game]:
    """Positions under each rule set, from endgames to those that take seconds to value exactly."""
    games = (mid_game(number, Rules(f"golf-{'abcbc'[number % 5]}"), (1e6, 6e8)) for number in range(1, 10 * count))
    return list(islice(filter(None, games), count))
