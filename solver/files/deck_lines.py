"""Files with a whole deck on each line, as TriPeaks solvers keep them."""

from collections.abc import Iterable, Iterator
from itertools import starmap, takewhile

from ..formats.board import rule_fields
from ..formats.board_lines import Kind, classify
from ..formats.slot_boards import deck_size
from ..game.rules import Rules, override_rules
from .rows import RawRow

_TITLES = (Kind.BLANK, Kind.REMARK, Kind.PROSE, Kind.RULE)


def deck_rows(texts: Iterable[str], sample: list[str], rules: Rules) -> Iterator[RawRow] | None:
    """None for any other file. Only slots are dealt in one agreed order, so only their rules take decks."""
    lines = list(starmap(classify, enumerate(sample, 1)))
    titles = list(takewhile(lambda line: line.kind in _TITLES, lines))
    if not any(line.kind is Kind.COLUMN for line in lines):
        return None
    named = rule_fields(titles)
    rules = override_rules(rules, **named)
    sizes = (deck_size(rules), rules.table.pack_size)
    if rules.table.columns or not any(line.kind is Kind.COLUMN and len(line.words) in sizes for line in lines):
        return None
    return (
        RawRow(number, "cells", named | {"board": text}) if named else RawRow(number, "board", text)
        for number, text in enumerate(texts, 1)
        if number > len(titles) and text.strip() and not text.lstrip().startswith("#")
    )
