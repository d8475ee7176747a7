"""Whole games of any layout played by following `normal` hints, and whether their chances hold.

python -m benchmarks.following [--rules R] [--draw-rule D] [--layout L] [--first N] [--deals N]
"""

import argparse
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import fmean
from typing import NamedTuple

from caddie.solver import Game, Rules, hint, rate, read_game
from caddie.solver.questions.grading import BANDS, GRADER

from .common import rate_with_interval, report


class Played(NamedTuple):
    won: bool
    model_rate: float
    band: str | None
    chances: list[tuple[int, float]]  # with the cards left: at the start, and wherever there was a choice
    seconds: float


def play(rules: Rules, number: int) -> Played:
    game = read_game(number, rules=rules)
    rating = rate(game, GRADER)
    chances: list[tuple[int, float]] = []
    started = time.process_time()
    while moves := game.legal_moves():
        if len(moves) > 1 or not chances:
            best = hint(game).options[0]
            moves = [best.move]
            chances.append((game.position.cards_left, best.win_chance))
        game = Game(game.after(moves[0]).position, rules)
    seconds = time.process_time() - started
    return Played(not game.position.cards_left, rating.player_win_rate, rating.difficulty, chances, seconds)


def report_chances(groups: dict[str, list[tuple[float, bool]]]) -> None:
    for name, pairs in groups.items():
        stated, won = map(fmean, zip(*pairs, strict=True))
        report(f"  {name}", f"stated {stated:.1%}, won {won:.1%} ({len(pairs):,} hints)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", default="tripeaks")
    parser.add_argument("--draw-rule")
    parser.add_argument("--layout")
    parser.add_argument("--first", type=int, default=1)
    parser.add_argument("--deals", type=int, default=1000)
    asked = parser.parse_args()
    rules = read_game(1, rules=asked.rules, draw_rule=asked.draw_rule, layout=asked.layout).rules
    with ProcessPoolExecutor() as pool:
        games = list(pool.map(partial(play, rules), range(asked.first, asked.first + asked.deals), chunksize=10))
    report("Following normal hints", rate_with_interval(sum(game.won for game in games), len(games)))
    report("The skilled player", f"{fmean(game.model_rate for game in games):.1%}")
    hints = [(cards, chance, game.won) for game in games for cards, chance in game.chances]
    report("A hint", f"{1000 * sum(game.seconds for game in games) / len(hints):.1f} ms")
    groups: dict[str, list[tuple[float, bool]]] = defaultdict(list)
    groups["the first hint"] = [(game.chances[0][1], game.won) for game in games]
    groups["all hints"] = [(chance, won) for _, chance, won in hints]
    for _, chance, won in sorted(hints, key=lambda each: each[1]):
        groups[f"chances from {min(int(5 * chance), 4) / 5:.0%}"].append((chance, won))
    for cards, chance, won in sorted(hints):
        groups[f"{cards // 7 * 7} or more cards left"].append((chance, won))
    report_chances(groups)
    for name in BANDS:
        if results := [game.won for game in games if game.band == name]:
            report(f"  {name} deals", rate_with_interval(sum(results), len(results)))


if __name__ == "__main__":
    main()
