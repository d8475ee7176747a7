"""What one daily deal asks of the hint cache: python -m benchmarks.daily [--players N] [--deals N ...]

Each player takes any card that fits, at random, and draws only when none does. They ignore the advice, so they spread
over more positions than people who follow it would. All share one cache of the default size.
"""

import argparse
import random
import time
from collections.abc import Iterator
from contextlib import nullcontext
from statistics import fmean

from caddie.api.hint_cache import HintCache
from caddie.api.settings import ApiSettings
from caddie.solver import Game, read_game
from caddie.solver.engines.allowance import Allowance
from caddie.solver.engines.view import View
from caddie.solver.hints.hinting import appraise

from .common import report

_HABITS = {"a hint at one move in ten": 0.1, "a hint at every move": 1.0}
_TIMED_MISSES = 300


class Audience:
    """Players who ask for a hint at this share of their moves."""

    def __init__(self, share: float, start: View) -> None:
        self._share, self._cache = share, HintCache(ApiSettings.model_fields["hint_cache_size"].default)
        # Searching every miss would take hours. The first hint stands in for them, and takes the same room.
        self._stand_in = appraise(start, "fast", Allowance())
        self.requests = 0
        self.misses: list[View] = []

    def see(self, view: View, chance: random.Random) -> None:
        if chance.random() < self._share:
            self.requests += 1
            if self._cache.get(view, "normal", nullcontext(), lambda: self._stand_in)[1] == "miss":
                self.misses.append(view)


def views_of_a_round(game: Game, chance: random.Random) -> Iterator[View]:
    while moves := game.legal_moves():
        yield View.of(game.position, game.rules)
        plays = [move for move in moves if move.column is not None]
        game = Game(game.after(chance.choice(plays or moves)).position, game.rules)


def seconds_to_search(view: View) -> float:
    started = time.process_time()
    appraise(view, "normal", Allowance())
    return time.process_time() - started


def measure(deal: int, players: int) -> None:
    game, chance = read_game(deal), random.Random(deal)
    audiences = {name: Audience(share, View.of(game.position, game.rules)) for name, share in _HABITS.items()}
    for _ in range(players):
        for view in views_of_a_round(game, chance):
            for audience in audiences.values():
                audience.see(view, chance)
    for name, audience in audiences.items():
        misses = len(audience.misses)
        seconds = fmean(map(seconds_to_search, chance.choices(audience.misses, k=_TIMED_MISSES)))
        report(f"deal {deal}, {name}", f"{audience.requests:,} requests, {misses:,} misses of {1000 * seconds:.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=50_000)
    parser.add_argument("--deals", type=int, nargs="+", default=[2, 3, 4])
    asked = parser.parse_args()
    for deal in asked.deals:
        measure(deal, asked.players)


if __name__ == "__main__":
    main()
