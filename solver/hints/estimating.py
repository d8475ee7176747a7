"""Estimates for positions that are too large to value exactly.

Two cheap methods err in known directions. Solving sampled stock orders is a clairvoyant's result, and too
hopeful. An expectimax with most ranks pooled cannot count cards, and is too gloomy, but it ranks moves
almost perfectly. Small regressions, fitted to exact values by benchmarks/calibrate.py, correct them.
"""

import json
from collections import Counter
from functools import cache
from importlib.resources import files
from math import log

import numpy as np
from numpy.typing import NDArray

from ..engines.records import DRAW_MOVE
from .draws import Group
from .fair import View, work_needed

Floats = NDArray[np.float64]
Scores = NDArray[np.int8]  # by move, then by sampled order


@cache
def _weights(model: str) -> Floats:
    return np.array(json.loads((files("caddie.solver.hints") / "calibration.json").read_text())[model])


def logit(chance: Floats) -> Floats:
    chance = np.clip(chance, 1e-7, 1 - 1e-7)
    return np.asarray(np.log(chance / (1 - chance)))


def logistic(log_odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-log_odds)))


def pool_ranks(view: View, work: int) -> list[Group]:
    """Keeps apart as many ranks as `work` allows, starting with those that the table can least do without."""
    table = Counter(b"".join(view.columns))
    supply = table + Counter(dict(view.unseen))
    takers = {rank: sum(n for top, n in supply.items() if view.rules.fits(rank, top)) for rank in table}

    def worth(unseen: tuple[int, int]) -> float:
        top, cards = unseen
        return sum(table[rank] / takers[rank] ** 2 for rank in table if view.rules.fits(rank, top)) / log(cards + 1)

    groups: list[Group] = [view.unseen]
    for unseen in sorted(view.unseen, key=worth, reverse=True)[:-1]:
        finer = [*groups[:-1], (unseen,), tuple(other for other in groups[-1] if other != unseen)]
        if work_needed(view, finer) <= work:
            groups = finer
    return groups


def _odds_of_at_most(scores: Scores, score: int) -> Floats:
    return logit(((scores <= score).sum(axis=1) + 0.5) / (scores.shape[1] + 1))


def sampled_features(view: View, scores: Scores) -> Floats:
    """A row for each move."""
    wins, spare, cards = _odds_of_at_most(scores, 0), _odds_of_at_most(scores, -2), view.cards / 35
    rules = view.rules
    features = [
        1.0, cards, view.stock / 16, 1 - view.stock / sum(n for _, n in view.unseen),
        rules.wraps, rules.dead_king, rules.when_stuck, rules.when_stuck * cards,
        wins, wins * cards, wins * rules.when_stuck, spare, spare * cards,
        _odds_of_at_most(scores, -4), _odds_of_at_most(scores, 1),
        scores.mean(axis=1) / 5, scores.std(axis=1) / 3, np.equal(view.moves, DRAW_MOVE),
    ]  # fmt: skip
    return np.stack(np.broadcast_arrays(*features), axis=1).astype(np.float64)


def pooled_features(view: View, scores: Scores, groups: list[Group], pooled: Floats) -> Floats:
    """One row for all moves, so that their order stays. It shrinks to nothing as the pool does."""
    best = int(np.argmax(pooled))
    share = sum(n for _, n in groups[-1]) / sum(n for _, n in view.unseen)
    odds = logit(np.maximum(pooled, 1e-4))[best]
    features = np.append(sampled_features(view, scores)[best], [odds, odds * share, share, odds * view.cards / 35])
    return np.tile(features * share, (len(pooled), 1))


def correct_pooled(view: View, scores: Scores, groups: list[Group], pooled: Floats) -> Floats:
    if not (scores <= 0).any():  # as good as lost, so the advice should go by the score
        return np.zeros_like(pooled)
    corrected = logistic(logit(pooled) + pooled_features(view, scores, groups, pooled) @ _weights("pooled"))
    return np.where(pooled > 0, corrected, 0.0)


def correct_sampled(view: View, scores: Scores) -> Floats:
    """The player wins some share of the games that a clairvoyant does."""
    share = logistic(sampled_features(view, scores) @ _weights("sampled"))
    return np.asarray((scores <= 0).mean(axis=1) * share)


def estimate_cards_left(view: View, scores: Scores) -> Floats:
    """A clairvoyant's mean, and what seeing the stock is worth in this position."""
    clairvoyant = np.maximum(scores, 0).mean(axis=1)
    return np.asarray(clairvoyant + max(sampled_features(view, scores).mean(axis=0) @ _weights("cards_left"), 0))
