"""Rows that ask the same of the same position share one answer."""

import threading
from collections.abc import Hashable
from typing import Generic, TypeVar

from ..files.parsing import ParsedRow
from ..game.state import count_points
from ..machine import MEGABYTE
from .options import EXTRAS
from .plans import Plan

_ROOM = 8 * MEGABYTE
# Roughly what Python takes for a bare answer, for a byte that an extra stores, and for a row's own layout.
_ANSWER_BYTES, _PER_STORED_BYTE, _LAYOUT_BYTES = 600, 60, 30_000
_NEED_THE_CARDS = frozenset({"solution", "hint", "simulation"})  # A record has no suits, and only the waste's top.

Answer = TypeVar("Answer")


class Memo(Generic[Answer]):
    """Whoever works its answer out holds its lock, so that another thread waits and does not do the same."""

    __slots__ = ("answer", "lock")

    def __init__(self) -> None:
        self.answer: Answer | None = None
        self.lock = threading.Lock()


class Repeats(Generic[Answer]):
    """The memos of one batch, which its shards share. When its room is full, it forgets them all and starts afresh."""

    def __init__(self) -> None:
        self._memos: dict[Hashable, Memo[Answer]] = {}
        self._held = 0

    def memos(self, plan: Plan, rows: list[ParsedRow], checked: list[bool]) -> list[Memo[Answer]]:
        """A key has all that an answer depends on, so it is what the row would have had alone."""
        if self._held > _ROOM:
            self._memos, self._held = {}, 0
        searched = (EXTRAS[name] for name in plan.include if EXTRAS[name].needs_solving)
        size = _ANSWER_BYTES + _PER_STORED_BYTE * sum(extra.stored_bytes for extra in searched)
        needs_cards, memos = not _NEED_THE_CARDS.isdisjoint(plan.include), []
        for row, is_checked in zip(rows, checked, strict=True):
            own_rules = None if row.rules is plan.rules else row.rules
            earned = plan.scoring and row.game and count_points(plan.scoring, row.game.start, row.game.moves)
            cards = (needs_cards or not row.record) and (row.source, row.is_dealt)
            key = row.record, own_rules, is_checked, earned, row.expect and (row.expect, row.played), cards
            if (memo := self._memos.get(key)) is None:
                memo = self._memos.setdefault(key, Memo())
                self._held += size + (_LAYOUT_BYTES if own_rules and own_rules.layout else 0)
            memos.append(memo)
        return memos
