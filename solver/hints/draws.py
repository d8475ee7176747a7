"""Numbers the multisets of ranks that the stock can yield, for kernels/expectimax.pyx.

Draws are counted by group. A group is one rank, which is exact, or several ranks pooled: a draw from a pool
is one of its cards at random, with replacement. Pooling shrinks the state space and makes an estimate.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from math import prod

import numpy as np
from numpy.typing import NDArray

from ..game.position import MAX_STOCK

LANE_RANKS = 3

# Each rank of the group, with its number of unseen cards.
Group = tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class DrawTables:
    """The kernel's `Walker` struct describes each of these."""

    layers: NDArray[np.float32]
    layer_starts: list[int]
    stock: int
    lane_leads_to: NDArray[np.int32]
    lane_ranks: list[int]
    lane_draws: int
    draws: NDArray[np.void]
    vector_ranks: list[int]


def _size(group: Group) -> int:
    return sum(cards for _, cards in group)


@lru_cache(maxsize=4096)
def _fill_lanes(limits: tuple[int, ...], lanes: int) -> tuple[int, ...]:
    """The limits, of those given in order, whose counts use the most lanes with the fewest draws."""
    choices = {choice for size in range(LANE_RANKS + 1) for choice in combinations(limits, size)}
    return max((c for c in choices if _states(c) <= lanes), key=lambda c: (_states(c), -sum(c), c))


def _states(limits: tuple[int, ...]) -> int:
    return prod(limit + 1 for limit in limits)


def _split(groups: list[Group], stock: int, lanes: int) -> tuple[list[Group], list[Group]]:
    """The groups whose counts pick a lane, and those whose counts pick a vector."""
    limits: dict[Group, int] = {group: min(_size(group), stock) for group in groups if len(group) == 1 and stock}
    in_lanes: list[Group] = []
    for limit in _fill_lanes(tuple(sorted(limits.values())), lanes):
        in_lanes.append(next(group for group in limits if limits[group] == limit))
        del limits[in_lanes[-1]]
    return in_lanes, [group for group in groups if group not in in_lanes]


def count_vectors(groups: list[Group], stock: int, lanes: int) -> int:
    ways = [1] + [0] * stock  # by the number of draws
    for group in _split(groups, stock, lanes)[1]:
        size = _size(group)
        ways = [sum(ways[max(drawn - size, 0) : drawn + 1]) for drawn in range(stock + 1)]
    return sum(ways)


def build_tables(groups: list[Group], stock: int, lanes: int) -> DrawTables:
    in_lanes, in_vectors = _split(groups, stock, lanes)
    lane = np.arange(lanes)
    leads_to = np.zeros((LANE_RANKS, lanes), np.int32)
    lane_cards = np.zeros((LANE_RANKS, lanes))
    drawn_in_lane = np.zeros(lanes, np.int64)
    stride, lane_draws = 1, 0
    for index, ((_, cards),) in enumerate(in_lanes):
        limit = min(cards, stock)
        count = lane // stride % (limit + 1)
        leads_to[index] = np.minimum(lane + stride, lanes - 1)
        lane_cards[index] = np.where(count < limit, cards - count, 0)
        drawn_in_lane += count
        lane_draws += limit
        stride *= limit + 1

    drawn = np.arange(MAX_STOCK + 1)[:, None] + drawn_in_lane
    unseen = sum(map(_size, groups)) - drawn
    per_card = np.where((drawn < stock) & (lane < stride), 1 / np.maximum(unseen, 1), 0)
    layer_starts, draws = _number_vectors(in_vectors, stock)
    return DrawTables(
        layers=np.stack([per_card, drawn == stock, *(per_card * lane_cards[:, None])], 1, dtype=np.float32),
        layer_starts=layer_starts,
        stock=stock,
        lane_leads_to=leads_to,
        lane_ranks=[group[0][0] for group in in_lanes],
        lane_draws=lane_draws,
        draws=draws,
        vector_ranks=[rank for group in in_vectors for rank, _ in group],
    )


def _number_vectors(groups: list[Group], stock: int) -> tuple[list[int], NDArray[np.void]]:
    # A key holds a digit for each group's count, under the total, so that keys sort by the number of draws.
    sizes = [_size(group) for group in groups]
    strides = [_states(tuple(sizes[:index])) for index in range(len(groups))]
    one_draw = _states(tuple(sizes))
    keys = np.zeros(1, np.int64)
    for size, stride in zip(sizes, strides, strict=True):
        keys = (keys[:, None] + np.arange(size + 1) * (stride + one_draw)).ravel()
        keys = keys[keys // one_draw <= stock]
    keys.sort()

    draws = np.zeros((len(keys), sum(map(len, groups))), [("leads_to", np.int32), ("cards", np.float32)])
    column = 0
    for group, size, stride in zip(groups, sizes, strides, strict=True):
        left = np.where(keys // one_draw < stock, size - keys // stride % (size + 1), 0)
        leads_to = np.where(left > 0, np.searchsorted(keys, keys + stride + one_draw), len(keys) - 1)
        for _, cards in group:
            draws["leads_to"][:, column] = leads_to
            draws["cards"][:, column] = left * cards / size
            column += 1
    return np.searchsorted(keys, np.arange(MAX_STOCK + 2) * one_draw).tolist(), draws
