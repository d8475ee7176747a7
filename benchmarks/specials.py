"""Levels with special cards, on one core: python -m benchmarks.specials [--deals 600]

Each figure is processor time, against a plain game that takes turns with it.
"""

import argparse
import resource
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

from caddie.solver import Rules, read_game, solve_range
from caddie.solver.engines.allowance import Allowance
from caddie.solver.engines.records import to_record
from caddie.solver.engines.samples import DEFAULT_CLOSE, ByStock, Sample, spares_by_stock

from .common import report

PLUS_THREE = {"leaves": "itself", "adds": {"stock": 3, "on_top": True}}
LEVELS: dict[str, dict[str, Any]] = {
    "a held joker": {"hand": ["JOKER"]},
    "a joker, +3 and a lock": {
        "hand": ["JOKER"],
        "specials": {"4": PLUS_THREE, "10": {"locked_by": [16]}, "16": {"leaves": "tap"}},
    },
    "a bomb and a cleared row": {"specials": {"13": {"bomb": 6}, "7": {"leaves": "tap", "clears": [3, 4, 5, 6, 8]}}},
    "a joker, +3, a bomb and a streak": {
        "hand": ["JOKER"],
        "streak": {"every": 5, "adds": {"stock": 1}},
        "specials": {"4": PLUS_THREE, "13": {"bomb": 7}},
    },
}
STOCKS = range(11, 17)
GOLF_DEALS, SIMULATED_DEALS, GAMES = 2000, 10, 4000


def processor_time(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def play_deals(rules: Rules, *, with_shorter_stocks: bool) -> None:
    for position in (read_game(number, rules=rules).start for number in range(1, SIMULATED_DEALS + 1)):
        by_stock = ByStock(DEFAULT_CLOSE, spares_by_stock(position)) if with_shorter_stocks else None
        Sample(to_record(position, rules), rules, "casual", by_stock=by_stock).play_up_to(GAMES, Allowance())


def measure(name: str, draw_rule: str, deals: int) -> None:
    seconds: dict[str, float] = defaultdict(float)
    for stock in STOCKS:
        layouts = (each | {"stock": stock} for each in (LEVELS[name], {}))
        rules, plain = (read_game(1, rules="tripeaks", draw_rule=draw_rule, layout=each).rules for each in layouts)
        first, count = 1 + stock * deals, deals // len(STOCKS)
        seconds["golf"] += processor_time(partial(solve_range, 1, GOLF_DEALS, threads=1)) / GOLF_DEALS
        for goal in "verdict", "score":
            seconds[goal] += processor_time(partial(solve_range, first, count, rules, goal=goal, threads=1)) / count
        for kind, each in ("plain", plain), ("game", rules), ("curve", rules):
            seconds[kind] += processor_time(partial(play_deals, each, with_shorter_stocks=kind == "curve"))
    verdict, score = (seconds[goal] / seconds["golf"] for goal in ("verdict", "score"))
    game, curve = (seconds[kind] / seconds["plain"] for kind in ("game", "curve"))
    report(
        f"TriPeaks with {name}, {draw_rule}",
        f"a verdict {verdict:.1f} and a best score {score:.0f} golf-b scores; "
        f"a simulated game {game:.1f} plain ones, or {curve:.1f} with those of every shorter stock",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=600)
    deals = parser.parse_args().deals
    for draw_rule in "any-time", "when-stuck":
        for name in LEVELS:
            measure(name, draw_rule, deals)
    report("The most memory, with Python's own", f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
