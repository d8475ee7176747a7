"""Reads a scoring: a name, its JSON, or that as text."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from ..errors import InputError, blaming, count, listed, quote, read_count
from ..game.card_spellings import look_up_card
from ..game.choices import as_choice
from ..game.layouts import MOST_SLOTS, Layout
from ..game.lenient_json import as_integer, is_remark, without_comments
from ..game.position import Position
from ..game.scoring import MOST_POINTS, NAMED_SCORINGS, Earned, Scoring, check_scoring
from . import json_text


def read_scoring(value: object, layout: Layout) -> Scoring:
    scoring = as_scoring(value)
    check_scoring(scoring, layout)
    return scoring


def read_earned(layout: Layout, scoring: Scoring | None, points: object, run: object) -> Earned:
    """What a game that is joined midway has at its start."""
    if scoring is None:
        if points is not None or run is not None:
            what = "A run" if points is None else "A total of points"
            raise InputError("missing_field", f"{what} needs a scoring, such as microsoft.", "scoring")
        return Earned(0)
    if points is not None:
        least = -MOST_POINTS if scoring.floor is None else scoring.floor
        scoring = replace(scoring, start=read_count("points", points, MOST_POINTS, least))
        with blaming("points"):
            check_scoring(scoring, layout)
    return Earned(scoring.start, 0 if run is None else read_count("run", run, layout.slots, least=0))


def check_run(start: Position, earned: Earned) -> None:
    if earned.run > (gone := start.layout.slots - start.cards_left):
        detail = f"The position has {count(gone, 'card')} gone from the table, so its run cannot be {earned.run}."
        raise InputError("invalid_option", detail, "run")


def as_scoring(value: object) -> Scoring:
    """It has yet to be checked against a layout."""
    if isinstance(value, str):
        value = without_comments(value)
    if isinstance(value, str) and value.lstrip().startswith("{"):
        with blaming("scoring"):
            value = json_text.loads(value)
    if isinstance(value, str) and as_choice(value) in NAMED_SCORINGS:
        return NAMED_SCORINGS[as_choice(value)]
    if isinstance(value, Scoring):
        return value
    if not isinstance(value, Mapping):
        example = '{"run": [100], "step": 200}'
        raise _invalid(f"{quote(value)} is not {', '.join(NAMED_SCORINGS)} or an object such as {example}.", "scoring")
    fields = {}
    for name, member in value.items():
        if is_remark(name):
            continue
        if name not in _READERS:
            raise _invalid(f"{quote(name)} is not one of its fields: {listed(_READERS, 'and')}.", "scoring")
        if member is not None:
            with blaming(f"scoring.{name}"):
                fields[name] = _READERS[name](member)
    if "name" in value and not fields:  # It would score nothing, where a named scoring was meant.
        raise _invalid(f"A name is only a label. Add the points, or give {listed(NAMED_SCORINGS)} as text.", "scoring")
    if fields.get("floor", -MOST_POINTS) > fields.get("start", 0):
        raise _invalid("It is above the points at the start. Give a `start` of at least as much.", "scoring.floor")
    return Scoring(**fields)


def _invalid(detail: str, field: str | None = None) -> InputError:
    return InputError("invalid_scoring", detail, field)


def _points(value: object) -> int:
    points = as_integer(value)
    if points is None:
        raise _invalid(f"{quote(value)} is not a whole number.")
    if abs(points) > MOST_POINTS:
        raise _invalid(f"{quote(value)} could overflow: a game may win or lose up to {MOST_POINTS:,} points.")
    return points


def _from_one(value: object) -> int:
    if not 1 <= (number := _points(value)) <= MOST_SLOTS:
        raise _invalid(f"{quote(value)} is not a whole number from 1 to {MOST_SLOTS}.")
    return number


def _series(value: object) -> tuple[int, ...]:
    if not isinstance(value, list | tuple | range) or len(value) > MOST_SLOTS:
        raise _invalid(f"{quote(value)} is not a list of up to {MOST_SLOTS} whole numbers, such as [100, 300].")
    return tuple(map(_points, value))


def _run(value: object) -> tuple[int, ...]:
    if not (run := _series(value)):
        raise _invalid("It needs the points of a run's first card, as in [100].")
    return run


def _slot(key: object) -> int:
    slot = as_integer(key)
    if slot is None or slot < 0:
        raise _invalid(f"{quote(key)} is not a slot. Slots count from 0, in the order of dealing.")
    return slot


def _rank(key: object) -> int:
    card = look_up_card(str(key))
    if card is None or card.suit or not card.rank:
        raise _invalid(f"{quote(key)} is not a rank. Write A, 2 to 10, J, Q, K or JOKER, with no suit.")
    return card.rank


def _table(read_key: Callable[[object], int], example: str) -> Callable[[object], tuple[tuple[int, int], ...]]:
    def read(value: object) -> tuple[tuple[int, int], ...]:
        if not isinstance(value, Mapping):
            raise _invalid(f"{quote(value)} is not an object such as {example}.")
        keys: dict[int, object] = {}
        for key in value:
            if (first := keys.setdefault(read_key(key), key)) != key:
                raise _invalid(f"{quote(first)} and {quote(key)} are the same, and it can have only one value.")
        return tuple((number, _points(value[keys[number]])) for number in sorted(keys))

    return read


_READERS: dict[str, Callable[[object], Any]] = {
    "run": _run,
    "step": _points,
    "slots": _table(_slot, '{"4": 1}'),
    "ranks": _table(_rank, '{"7": 1, "K": 1}'),
    "peaks": _series,
    "draw": _points,
    "win": _points,
    "stock_card": _points,
    "peak": _points,
    "doubles_every": _from_one,
    "peak_factor": _from_one,
    "start": _points,
    "floor": _points,
}
