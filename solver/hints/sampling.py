"""Solves each move against the same sample of stock orders."""

import zlib

import numpy as np
from numpy.typing import NDArray

from ..engines import records, scoring
from ..game.position import DEPTH
from .fair import View

_MOST_ORDERS = 2000
_ORDERS_PER_ROUND = 8
_WORK_PER_SOLVE = 150  # what laying a position out costs, in the search's block visits


def sample_scores(view: View, work: int) -> NDArray[np.int8]:
    """A clairvoyant's score for each move (rows) and order (columns), for as many orders as `work` buys.

    The sample depends on the view alone, so it is repeatable and gives nothing away.
    """
    unseen = np.array([rank for rank, cards in view.unseen for _ in range(cards)], np.uint8)
    random = np.random.PCG64(zlib.crc32(view.record + unseen.tobytes()))
    shuffles = random.random_raw((_MOST_ORDERS // len(unseen), len(unseen))).argsort(kind="stable")
    # Every rotation of a shuffle is used, which puts each card in each place equally often.
    rotations = (np.arange(len(unseen))[:, None] + np.arange(view.stock)) % len(unseen)
    positions = _after_each_move(view, unseen[shuffles[:, rotations].reshape(-1, view.stock)])

    searcher = scoring.searcher(view.rules)
    limit, scores = searcher.work + work, b""
    for start in range(0, len(positions), _ORDERS_PER_ROUND):
        scores += searcher.scores(positions[start : start + _ORDERS_PER_ROUND].tobytes(), False)
        if searcher.work + len(scores) * _WORK_PER_SOLVE >= limit:
            break
    return np.frombuffer(scores, np.int8).reshape(-1, len(view.moves)).T


def final_scores(view: View) -> NDArray[np.int8]:
    """Each move's score once the stock is out, when nothing is left to chance."""
    positions = _after_each_move(view, np.zeros((1, 0), np.uint8))
    return np.frombuffer(scoring.best_scores(positions.tobytes(), view.rules), np.int8)


def _after_each_move(view: View, orders: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """A record for each order and move."""
    positions = np.zeros((len(orders), len(view.moves), records.RECORD_SIZE), np.uint8)
    positions[:, :, : records.TOP + 1] = np.frombuffer(view.record, np.uint8)
    for index, move in enumerate(view.moves):
        first = records.TOP
        if move != records.DRAW_MOVE:
            exposed = move * DEPTH + len(view.columns[move]) - 1
            positions[:, index, [exposed, records.TOP]] = records.NO_CARD, view.record[exposed]
            first += 1
        positions[:, index, first : first + view.stock] = orders
    return positions
