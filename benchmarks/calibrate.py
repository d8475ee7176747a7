"""Fits the hint estimates to exact values, and writes solver/hints/calibration.json. It takes some 15 core-minutes.

python -m benchmarks.calibrate
"""

import json
import random
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np

from caddie.solver import Rules
from caddie.solver.hints import estimating, fair
from caddie.solver.hints.estimating import Floats
from caddie.solver.hints.hinting import BUDGETS
from caddie.solver.hints.sampling import sample_scores

from .positions import mid_game

FIRST_DEAL = 10**9  # far from the deals on which hints are measured
ATTEMPTS = 1800
SIZES = {(5e6, 8e7): 8.0, (8e7, 5e8): 8.0, (5e8, 4e9): 2.0}


class Rows(NamedTuple):
    """A row for each move. The model is scale * logistic(offset + features @ weights)."""

    features: Floats
    offset: Floats
    scale: Floats
    target: Floats


def examples(attempt: int) -> list[tuple[str, Rows]]:
    chance = random.Random(attempt)
    rules = Rules(
        chance.choice(["golf-a", "golf-b", "golf-b", "golf-c"]),
        chance.choice(["any-time"] * 2 + ["when-stuck"]),
    )
    [size] = chance.choices(list(SIZES), list(SIZES.values()))
    game = mid_game(FIRST_DEAL + attempt, rules, size, whole_waste=chance.random() < 0.85)
    if game is None or not game.position.stock:
        return []
    view = fair.View.of(game.position, rules)
    few = sample_scores(view, BUDGETS["fast"].search_visits)
    clairvoyant = (few <= 0).mean(axis=1)
    if chance.random() > 0.2 + 1.5 * clairvoyant.max():  # careless play leaves too many hopeless positions
        return []
    exact = np.array(fair.win_chances(view, view.exact_groups))
    work, zeros = fair.work_needed(view, view.exact_groups), np.zeros_like(exact)
    features = estimating.sampled_features(view, few)
    found = [("sampled", Rows(features, zeros, clairvoyant, exact))]

    many = sample_scores(view, BUDGETS["normal"].search_visits)
    for shrinkage in (chance.uniform(3, 10), chance.uniform(10, 80)):
        groups = estimating.pool_ranks(view, int(work / shrinkage))
        pooled = np.array(fair.win_chances(view, groups))
        pooled_features = estimating.pooled_features(view, many, groups, pooled)
        found.append(("pooled", Rows(pooled_features, estimating.logit(pooled), zeros + 1, exact)))
    if work < 2e8 or attempt % 5 == 0:
        gap = fair.expected_cards_left(view, view.exact_groups) - np.maximum(few, 0).mean(axis=1)
        found.append(("cards_left", Rows(features.mean(axis=0) + zeros[:, None], zeros, zeros, gap)))
    return found


def fit_chances(rows: Rows) -> tuple[Floats, Floats]:
    """Least squares by damped Gauss-Newton steps. Returns the weights and the fitted values."""
    weights = np.zeros(rows.features.shape[1])
    ridge = 1e-3 * np.eye(len(weights))
    for _ in range(60):
        share = estimating.logistic(rows.offset + rows.features @ weights)
        slopes = rows.features * (rows.scale * share * (1 - share))[:, None]
        gradient = slopes.T @ (rows.target - rows.scale * share) - ridge @ weights
        weights += 0.5 * np.linalg.solve(slopes.T @ slopes + ridge, gradient)
    return weights, rows.scale * share


def fit_line(rows: Rows) -> tuple[Floats, Floats]:
    weights = np.linalg.lstsq(rows.features, rows.target)[0].astype(np.float64)
    return weights, rows.features @ weights


def main() -> None:
    with ProcessPoolExecutor() as pool:
        found = [example for batch in pool.map(examples, range(ATTEMPTS)) for example in batch]
    calibration = {}
    for model, fit in (("sampled", fit_chances), ("pooled", fit_chances), ("cards_left", fit_line)):
        parts = [rows for name, rows in found if name == model]
        rows = Rows(*map(np.concatenate, zip(*parts, strict=True)))
        weights, fitted = fit(rows)
        calibration[model] = [round(float(weight), 4) for weight in weights]
        print(f"{model}: {len(parts)} examples, mean error {np.abs(fitted - rows.target).mean():.4f}")
    lines = [f"  {json.dumps(model)}: {json.dumps(weights)}" for model, weights in calibration.items()]
    Path(estimating.__file__).with_name("calibration.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
