"""What the solver raises, and the checks and quoting that its messages share."""

import re
from collections.abc import Iterable
from numbers import Integral

LARGEST_EXACT_FLOAT = 2**53

# What a terminal would obey rather than show, and what reorders the text around it. Tabs and newlines may stay.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_JSON_WORDS = {"None": "null", "True": "true", "False": "false"}
_STRING_OR_WORD = re.compile(r"""'(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?|\w+""")


class InputError(ValueError):
    """The input is at fault. `code` is stable, `detail` names the cause, and `field` says where."""

    def __init__(self, code: str, detail: str, field: str | None = None) -> None:
        super().__init__(code, detail, field)
        self.code = code
        self.detail = detail
        self.field = field

    def __str__(self) -> str:
        return printable(f"{self.field}: {self.detail}" if self.field else self.detail)


class UnreadableError(InputError):
    """The input is in no form that Caddie knows."""


class TooLargeError(InputError):
    """The input, or the work that it asks for, is over a limit."""


class TooHardError(InputError):
    """The position outgrew the limit on work, so it has no answer."""


class IllegalMoveError(InputError):
    """A move breaks the rules."""


class DisagreementError(RuntimeError):
    """Two independent methods gave different answers, so neither is reported. This is a bug in Caddie."""


class blaming:  # noqa: N801
    """Names the field, or the place within it, in any input error raised inside."""

    __slots__ = ("_field", "_place")

    def __init__(self, field: str | None = None, place: str | None = None) -> None:
        self._field, self._place = field, place

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if isinstance(error, InputError):
            error.field = self._field or error.field
            if self._place:
                error.detail = f"{self._place}: {error.detail}"


def quote(value: object) -> str:
    """A user's value, short enough for a message. Most come from JSON, so null, true and false are spelled as there."""
    if isinstance(value, int) and abs(value) > 10**40:
        return "a number of over 40 digits"
    text = _STRING_OR_WORD.sub(lambda found: _JSON_WORDS.get(found[0], found[0]), repr(value)[:61])
    return text if len(text) <= 60 else f"{text[:57]}..."


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Iterable[str], joined_by: str = "or") -> str:
    """As in "fast, normal or deep"."""
    *others, last = names
    return f"{', '.join(others)} {joined_by} {last}" if others else last


def printable(text: str) -> str:
    """`text`, with each control character spelled out, as in \\x1b."""
    return text if text.isprintable() else _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def whole_number(value: object) -> int | None:
    """`value` as an int, if it is one of any library's, or a float such as 60.0 that is one exactly."""
    if type(value) is int:
        return value
    if isinstance(value, float):
        return int(value) if value.is_integer() and abs(value) <= LARGEST_EXACT_FLOAT else None
    return int(value) if isinstance(value, Integral) and not isinstance(value, bool) else None


def read_count(name: str, value: object, most: int, least: int = 1) -> int:
    count = whole_number(value)
    if count is None or not least <= count <= most:
        raise InputError("invalid_option", f"{quote(value)} is not a whole number from {least:,} to {most:,}.", name)
    return count


def wrong_type(name: str, value: object, wanted: str) -> TypeError:
    shown = value if value is None or isinstance(value, bool) else quote(value)  # Only Python's callers see this.
    return TypeError(f"{name} must be {wanted}, not {type(value).__name__}: {shown}.")
