"""What a player can see, and the value of each move to that player, by expectimax."""

from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from math import prod

from ..engines import records
from ..engines.kernels import expectimax
from ..game.cards import RANKS, SUITS
from ..game.position import COLUMNS, DEPTH, Position
from ..game.rules import Rules
from ..game.table import Table
from .draws import Group, build_tables, count_vectors

Progress = Callable[[float], object]

# Work is counted as if every machine had 8 lanes, so that all agree on what is exact.
_NOMINAL_LANES = 8
_VECTORS_PER_TABLEAU = 8  # the fixed cost of a tableau
_TABLEAUX_PER_TABLE = 60  # the cost of numbering the draws


@dataclass(frozen=True)
class View:
    """All that a fair hint may depend on: no suit, and of the stock only its size."""

    rules: Rules
    record: bytes  # the columns and the waste's top
    stock: int
    unseen: Group
    moves: tuple[int, ...]  # the legal ones: a column, or DRAW_MOVE

    @classmethod
    def of(cls, position: Position, rules: Rules) -> "View":
        seen = Counter(card.rank for pile in (*position.columns, position.waste) for card in pile)
        moves = Table(position, rules).legal_moves()
        return cls(
            rules,
            records.visible_record(position, rules),
            len(position.stock),
            tuple((rank, len(SUITS) - seen[rank]) for rank in RANKS if seen[rank] < len(SUITS)),
            tuple(records.DRAW_MOVE if move.column is None else move.column for move in moves),
        )

    @property
    def columns(self) -> list[bytes]:
        return [self.record[start : start + DEPTH].rstrip(b"\0") for start in range(0, records.TOP, DEPTH)]

    @property
    def cards(self) -> int:
        return sum(map(len, self.columns))

    @property
    def exact_groups(self) -> list[Group]:
        return [(rank_and_cards,) for rank_and_cards in self.unseen]


def work_needed(view: View, groups: list[Group]) -> int:
    """In states: pairs of a tableau and a multiset of draws."""
    tableaux = prod(len(column) + 1 for column in view.columns)
    vectors = count_vectors(groups, view.stock, _NOMINAL_LANES)
    return (tableaux + _TABLEAUX_PER_TABLE) * (vectors + _VECTORS_PER_TABLEAU) * _NOMINAL_LANES


def memory_needed(view: View, groups: list[Group], lanes: int = _NOMINAL_LANES, threads: int = 1) -> int:
    """In bytes: the kernel's rings, and its fixed arrays and tables. Threads share only the last ring."""
    heights = sorted(len(column) for column in view.columns if column)
    rings = [prod(height + 1 for height in heights[:index]) for index in range(len(heights))]
    arrays = threads * (50 + sum(rings[:-1])) + sum(rings[-1:])
    return arrays * count_vectors(groups, view.stock, lanes) * lanes * 4


def win_chances(view: View, groups: list[Group], progress: Progress | None = None, threads: int = 1) -> list[float]:
    return [min(value, 1.0) for value in _move_values(view, groups, False, progress, threads)]


def expected_cards_left(view: View, groups: list[Group]) -> list[float]:
    """Under play for the lowest score."""
    return [max(view.cards - cleared, 0.0) for cleared in _move_values(view, groups, True, None, 1)]


def _move_values(
    view: View, groups: list[Group], count_cleared: bool, progress: Progress | None, threads: int
) -> list[float]:
    columns = view.columns
    order = sorted(range(COLUMNS), key=lambda index: (len(columns[index]), columns[index]))
    record = b"".join(columns[index].ljust(DEPTH, b"\0") for index in order)
    kernel = expectimax.Expectimax(
        record.ljust(records.RECORD_SIZE, b"\0"),
        build_tables(groups, view.stock, expectimax.LANE_COUNT),
        view.rules,
        count_cleared,
        threads,
    )
    with ThreadPoolExecutor(kernel.walkers) as helpers:
        while kernel.share_done() < 1:
            others = helpers.map(kernel.walk, range(1, kernel.walkers))
            kernel.walk(0)
            list(others)
            if progress:
                progress(kernel.share_done())
    by_move = dict(zip([*order, records.DRAW_MOVE], kernel.move_values(), strict=True))
    return [by_move[move] for move in view.moves]
