"""Whole games played by following `fast` fair hints: python -m benchmarks.play [--deals N] [--rules R] ...

Gives the win rate beside a greedy player's, and by difficulty band. The bands' thresholds were set on deals
from 1,000,000 on, and these start at 1.
"""

import argparse
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from caddie.solver import Game, Move, Rules, hint, rate, read_game
from caddie.solver.questions.grading import BANDS

from .common import rate_with_interval, report


def by_hints(game: Game) -> Move:
    return hint(game, "fast").options[0].move


def greedily(game: Game) -> Move:
    """Plays from the tallest column, or the first slot, and draws only when stuck."""
    return max(game.legal_moves(), key=lambda m: -1 if m.column is None else len(game.position.columns[m.column]))


def wins(game: Game, choose: Callable[[Game], Move]) -> bool:
    while moves := game.legal_moves():
        game = Game(game.after(moves[0] if len(moves) == 1 else choose(game)).position, game.rules)
    return game.position.cards_left == 0


def play(rules: Rules, number: int) -> tuple[str | None, bool, bool]:
    """The deal's band, and whether each player wins. Nobody wins an unsolvable deal."""
    game = read_game(number, **rules.to_json())
    band = rate(game).difficulty
    return (band, wins(game, by_hints), wins(game, greedily)) if band else (None, False, False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=2000)
    parser.add_argument("--rules", default="golf-b")
    parser.add_argument("--draw-rule", default="any-time")
    asked = parser.parse_args()
    rules = Rules(asked.rules, asked.draw_rule)
    with ProcessPoolExecutor() as pool:
        games = list(pool.map(partial(play, rules), range(1, asked.deals + 1), chunksize=10))
    report(f"{rules.name}, {rules.draw_rule}: fast hints", rate_with_interval(sum(g[1] for g in games), len(games)))
    report("  the greedy player", rate_with_interval(sum(g[2] for g in games), len(games)))
    winnable = sum(band is not None for band, _, _ in games)
    for band in BANDS:
        if won := [by_hint for graded, by_hint, _ in games if graded == band]:
            report(f"  {band}: {len(won) / winnable:.0%} of winnable deals", rate_with_interval(sum(won), len(won)))


if __name__ == "__main__":
    main()
