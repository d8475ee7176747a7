"""Reads the values of a layout's fields, as people and level editors write them."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from ..errors import InputError, listed, quote, whole_number
from .placements import Placement

MOST_SLOTS = 64
LONGEST_NAME = 500
_FARTHEST = 10**7

# Keys that describe a layout or a card to people, and change nothing in it.
_REMARK = re.compile(r"name|title|description|author|comments?|remarks?|notes?|[_$#/].*", re.IGNORECASE)


def invalid_layout(detail: str) -> InputError:
    return InputError("invalid_layout", detail, "layout")


def _integer(value: object) -> int | None:
    """Level editors and forms often save numbers in quotes."""
    is_digits = isinstance(value, str) and re.fullmatch(r"\s*+[0-9]{1,9}\s*+", value)
    return int(str(value)) if is_digits else whole_number(value)


def read_number(name: str, value: object, least: int, most: int) -> int:
    number = _integer(value)
    if number is None or not least <= number <= most:
        raise invalid_layout(f"{name} must be a whole number from {least} to {most}, not {quote(value)}.")
    return number


def read_slots(name: str, value: object, count: int) -> tuple[int, ...]:
    if not isinstance(value, list | tuple | range) or len(value) > MOST_SLOTS:
        raise invalid_layout(f"{name} must be a list of slots, not {quote(value)}.")
    numbers = [_integer(slot) for slot in value]
    for slot, number in zip(value, numbers, strict=True):
        if number is None or not 0 <= number < count:
            raise invalid_layout(f"{name} names slot {quote(slot)}, and the slots run from 0 to {count - 1}.")
    return tuple(sorted({number or 0 for number in numbers}))


def unmasked(face_down: object, count: int) -> object:
    """A list of slots names none twice, so a longer one of only ones and zeros has a flag for each slot."""
    if not isinstance(face_down, list | tuple):
        return face_down
    flags = [flag if isinstance(flag, bool) else _integer(flag) for flag in face_down]
    if not {*flags} <= {0, 1} or (len(flags) == len({*flags}) and bool not in map(type, flags)):
        return face_down
    if len(flags) != count:
        raise invalid_layout(
            f"face_down has {len(flags)} ones and zeros, and there are {count} slots. "
            "Give one for each slot, or list the numbers of the hidden slots."
        )
    return [slot for slot, flag in enumerate(flags) if flag]


def known_fields(value: Mapping[str, Any], names: Collection[str], whose: str = "its") -> dict[str, Any]:
    """Without remarks and nulls."""
    for key in value:
        if key not in names and not _REMARK.fullmatch(str(key)):
            raise invalid_layout(f"{quote(key)} is not one of {whose} fields: {', '.join(names)}.")
    return {name: member for name, member in value.items() if name in names and member is not None}


def read_name(value: object) -> str:
    """A level's number is a name too. Anything else is a remark, as it was before layouts had names."""
    name = str(value) if isinstance(value, str | float) or whole_number(value) is not None else ""
    if len(name) > LONGEST_NAME:
        raise invalid_layout(f"name has {len(name):,} characters, and can have {LONGEST_NAME}.")
    return name.encode(errors="replace").decode()  # Half of a surrogate pair cannot be printed or stored.


def read_measure(name: str, value: Any) -> float:
    with suppress(TypeError, ValueError, OverflowError):
        if not isinstance(value, bool) and abs(number := float(value)) <= _FARTHEST:
            return int(number) if number.is_integer() else number
    raise invalid_layout(f"{name} must be a number of at most {_FARTHEST:,} either way, not {quote(value)}.")


def _placement(card: object, name: str) -> Placement:
    given = card._asdict() if isinstance(card, Placement) else card
    if not isinstance(given, Mapping):
        raise invalid_layout(f'{name} must be an object such as {{"x": 0, "y": 0, "layer": 0}}, not {quote(card)}.')
    given = known_fields(given, (*Placement._fields, "id"), f"{name}'s")
    if missing := [field for field in ("x", "y", "layer") if field not in given]:
        raise invalid_layout(f"{name} has no {listed(missing)}.")
    return Placement(*(read_measure(f"{name}.{field}", given.get(field, 0)) for field in Placement._fields))


def read_placements(cards: object) -> tuple[Placement, ...]:
    if not isinstance(cards, list | tuple) or not 1 <= len(cards) <= MOST_SLOTS:
        raise invalid_layout(f"cards must be a list of 1 to {MOST_SLOTS} cards, each with x, y and layer.")
    return tuple(_placement(card, f"cards[{slot}]") for slot, card in enumerate(cards))
