"""Whole games played by following `fast` fair hints: python -m benchmarks.play [--deals N] [--rules R] ...

Gives the win rate beside a greedy player's, and how well the rating foretells the wins. The rating was
fitted on deals below 200,000 and from 1,000,000 on.

With --scoring, the hints are for points. It then gives the points that the first hint expects, and those earned.
"""

import argparse
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np

from caddie.solver import Game, Move, Rating, Rules, hint, rate, read_game, simulate
from caddie.solver.formats.scorings import as_scoring
from caddie.solver.game.state import count_points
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


class Played(NamedTuple):
    by_hints: bool
    greedily: bool
    rating: Rating


def play(rules: Rules, number: int) -> Played | None:
    """Nobody wins an unsolvable deal."""
    game = read_game(number, **rules.to_json())
    rating = rate(game)
    return Played(wins(game, by_hints), wins(game, greedily), rating) if rating.solvable else None


def play_for_points(rules: Rules, scoring: str, number: int) -> tuple[float, float, float]:
    game = start = read_game(number, **rules.to_json())
    expected = hint(game, "fast", scoring=scoring).options[0].expected_points or 0
    while best := hint(game, "fast", scoring=scoring).best:
        game = game.after(best)
    earned = count_points(as_scoring(scoring), start.start, game.moves).points
    skilled = simulate(start, "skilled", 100, scoring=scoring).points
    return expected, earned, skilled["mean"] if skilled else 0


def report_points(rules: Rules, scoring: str, numbers: range) -> None:
    with ProcessPoolExecutor() as pool:
        games = np.array(list(pool.map(partial(play_for_points, rules, scoring), numbers, chunksize=10)))
    for name, points in zip(("expected", "earned", "the skilled player's"), games.T, strict=True):
        report(
            f"{rules.name}, {rules.draw_rule}: {name}",
            f"{points.mean():,.0f} ± {2 * points.std() / len(games) ** 0.5:,.0f}",
        )


def foretelling(difficulties: list[float], won: list[bool]) -> float:
    """How often a won deal is rated easier than a lost one: the area under the ROC curve. Ties count half."""
    of_won, of_lost = (np.array(difficulties)[np.array(won) == end] for end in (True, False))
    return float(np.mean(1 + np.sign(of_lost - of_won[:, None])) / 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=100_001)
    parser.add_argument("--scoring")
    parser.add_argument("--deals", type=int, default=2000)
    parser.add_argument("--rules", default="golf-b")
    parser.add_argument("--draw-rule", default="any-time")
    asked = parser.parse_args()
    rules = Rules(asked.rules, asked.draw_rule)
    numbers = range(asked.first, asked.first + asked.deals)
    if asked.scoring:
        report_points(rules, asked.scoring, numbers)
        return
    with ProcessPoolExecutor() as pool:
        played = pool.map(partial(play, rules), numbers, chunksize=10)
        games = [game for game in played if game]
    won = [game.by_hints for game in games]
    report(f"{rules.name}, {rules.draw_rule}: fast hints", rate_with_interval(sum(won), asked.deals))
    report("  the greedy player", rate_with_interval(sum(game.greedily for game in games), asked.deals))
    for band in BANDS:
        if ends := [game.by_hints for game in games if game.rating.difficulty == band]:
            report(
                f"  {band}: {len(ends) / len(games):.0%} of winnable deals", rate_with_interval(sum(ends), len(ends))
            )
    report("  the rating foretells", f"{foretelling([game.rating.difficulty_score for game in games], won):.3f}")


if __name__ == "__main__":
    main()
