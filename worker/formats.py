"""The formats of stored jobs and task messages, and the lowest that can express a job.

A worker of any release takes a job of format 1, so a job gets it whenever they would all answer alike. Rows are
stored as they were written and read by the worker, so that depends on how they are spelled.

    1   The first release's.
    2   Other games and layouts, seeds, more extras, a find of other than one difficulty, rows that the first release
        would refuse or misread, and compact results (codec.py).
"""

import re

from caddie.solver.batch.plans import Plan
from caddie.solver.files.rows import RawRow

FORMATS = (1, 2)  # that this release reads

# What format 1 may hold. These describe a past release, so they never change.
_EXTRAS = frozenset({"solution", "rating", "code", "position"})
_CARD = r"(?:(?:10|[2-9TJQKA])[CDHS]|\?\?)"
_NAME = r"(?:(?!(?i:golf2))[\w:-]*+|[#][0-9]++)"
_CHOICE = r"(?:golf-[abc]|dead-king|relaxed|putt-putt|any-time|when-stuck|turned|draw-first|free)"
_MOVES = rf"(?:(?:draw(?::{_CARD})?|{_CARD}(?:@[0-6])?)[, ]*+)*+"


def _board(newline: str) -> str:
    talon, waste = rf"Talon:(?: {_CARD})*+ ?{newline}", rf"Foundations: (?:{_CARD}|-){newline}"
    column = rf"{_CARD}(?: {_CARD}){{0,4}}+"
    return rf"(?:{talon}{waste}|{waste}(?:{talon})?)(?:{column}(?:{newline}|(?!{_CARD}))|{newline})++"


_JSON_BOARD = _board(r"\\n")
_JSON = re.compile(
    rf"""(?:[][{{}}:,\x20\t\n]++ | "{_CARD}" | [0-9]++(?![.eE]) | null
          | "id":\x20?"(?:[^"\\]++|\\.)*+" | "deal":\x20?"{_NAME}" | "moves":\x20?"{_MOVES}"
          | "board":\x20?"(?-x:{_JSON_BOARD})" | "{_CHOICE}"
          | "(?:id|deal|position|moves|rules|draw_rule|opening|columns|waste|stock|tableau\x20piles|hole)"
          | "(?:action|play|draw|column|card)"
        )++ | "{_NAME}" """,
    re.VERBOSE | re.ASCII,
)
_SOURCE_KEY = re.compile(r'"(?:deal|board|columns|tableau piles)"')
_BESIDE_SOURCE = {"moves", "rules", "draw_rule", "opening"}
_TEXTS = {
    **dict.fromkeys(("name", "deal", "code"), re.compile(_NAME, re.ASCII)),
    **dict.fromkeys(("rules", "draw_rule", "opening"), re.compile(_CHOICE)),
    "board": re.compile(_board("\n")),
    "moves": re.compile(_MOVES),
    "json": _JSON,
    "position": _JSON,
}


def plan_format(plan: Plan) -> int:
    is_golf = not plan.rules.layout and re.fullmatch(_CHOICE, plan.rules.name)
    has_newer_option = plan.key or plan.max_states or not _EXTRAS.issuperset(plan.include)
    return 1 if is_golf and not has_newer_option and len(plan.bands) == (plan.kind == "find") else 2


def lowest_format(row: RawRow) -> int:
    if row.kind == "error" or (row.kind == "name" and row.content.isdecimal()):
        return 1
    texts = row.content if row.kind == "cells" else {row.kind: row.content}
    sources = len(_SOURCE_KEY.findall(row.content)) if row.kind == "json" else len(texts.keys() - _BESIDE_SOURCE)
    return (
        1
        if sources <= 1 and all(name in _TEXTS and _TEXTS[name].fullmatch(text) for name, text in texts.items())
        else 2
    )


def queue_name(format: int) -> str:
    """Each format has its own, so that no worker takes a message that it cannot read."""
    return "caddie-shards" if format == 1 else f"caddie-shards-{format}"
