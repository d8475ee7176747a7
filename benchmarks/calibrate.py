"""Prints the makeup that suits each corridor of solver/hints/valuing.py: python -m benchmarks.calibrate"""

from collections.abc import Callable
from statistics import fmean

import numpy as np

from caddie.solver.engines.columns.estimating import Estimate, Width, estimate, made_up_cards, made_up_chances
from caddie.solver.engines.columns.move_values import BUDGETS
from caddie.solver.engines.view import View

from .common import report
from .positions import DATA, FULL, MID, Valued, read_valued


def best_makeup(valued: list[Valued], width: Width, *, count_cleared: bool) -> float:
    """Full deals and mid-game positions weigh alike."""
    correct: Callable[[View, Estimate, float], list[float]]
    correct = made_up_cards if count_cleared else lambda _, found, makeup: made_up_chances(found, makeup)
    sets = [
        [
            (each.view, estimate(each.view, width, count_cleared=count_cleared), truth)
            for each in valued
            if each.set == name and (truth := each.cards_left if count_cleared else each.chances)
        ]
        for name in (FULL, MID)
    ]

    def error(makeup: float) -> float:
        return sum(
            fmean(np.abs(np.subtract(correct(view, found, makeup), truth)).mean() for view, found, truth in cases)
            for cases in sets
        )

    return min((hundredths / 100 for hundredths in range(150)), key=error)


def main() -> None:
    valued = read_valued(DATA / "tuning.jsonl")
    for effort, budget in BUDGETS.items():
        for name, width in ("chances", budget.chances), ("cards left", budget.cards_left):
            makeup = best_makeup(valued, width, count_cleared=width is budget.cards_left)
            report(f"{effort}, {name}", f"{makeup} (now {width.makeup})")


if __name__ == "__main__":
    main()
