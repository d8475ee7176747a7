"""What the columns of a sheet hold, by their headings."""

import re
from dataclasses import dataclass

from ..errors import UnreadableError, quote

SOURCE_COLUMNS = {"deal", "code", "board", "position"}
KNOWN_COLUMNS = {*SOURCE_COLUMNS, "id", "moves", "solution", "rules", "draw_rule", "opening", "layout"}

_ALSO_DEAL = re.compile(r"(pysol(fc)?_)?(deal|game)(_(number|no|num|name|code|id))?|deals|seed")
_NUMBERED_DEAL = re.compile(r"(deal|game)_(number|no|num)")
_GAME_COLUMNS = ("game", "game_name")  # the deal if no other column is, and otherwise the rules
_SYNONYMS = {
    **dict.fromkeys(("rule", "ruleset", "rule_set", "variant", "variation", "game_type", "game_variant"), "rules"),
    **dict.fromkeys(("drawrule", "draw_rules"), "draw_rule"),
    **dict.fromkeys(("move", "moves_played", "moves_made", "moves_so_far"), "moves"),
    **dict.fromkeys(
        ("solutions", "player_solution", "player_s_solution", "submitted_solution", "user_solution"), "solution"
    ),
}
# Headings that people and Caddie itself add. Beside a known one, they tell a header from a bad row.
_COMMON_COLUMNS = {
    *("note", "notes", "comment", "comments", "name", "title", "label", "date", "day", "time", "player", "level"),
    *("score", "result", "status", "number", "no", "index", "error", "solvable", "cards_left", "stock_left"),
    *("difficulty", "rating", "rating_version", "player_win_rate", "critical_moves", "started_at"),
    *("best_move", "win_chance", "hint_exact", "legal", "won", "first_illegal"),
}
_LONGEST_HEADING = 100


def column_name(cell: str) -> str:
    name = re.sub(r"[\W_]+|(?<=[a-z]{4})(?=[A-Z])", "_", cell[:_LONGEST_HEADING]).lower().strip("_")
    return _SYNONYMS.get(name, name)


def sources(names: list[str]) -> list[str]:
    """The columns that could hold the game. A bare "number" is a row's, unless nothing else is there."""
    if exact := [name for name in names if name in SOURCE_COLUMNS]:
        return exact + [name for name in names if "deal" in exact and _NUMBERED_DEAL.fullmatch(name)]
    unknown = [name for name in names if name and name not in KNOWN_COLUMNS]
    likely = unknown if unknown == ["number"] else list(filter(_ALSO_DEAL.fullmatch, unknown))
    return [name for name in likely if name not in _GAME_COLUMNS] or likely


def is_familiar(name: str) -> bool:
    return not name or name in KNOWN_COLUMNS or name in _COMMON_COLUMNS or bool(_ALSO_DEAL.fullmatch(name))


@dataclass(frozen=True)
class Columns:
    """Where each thing is in a row, by index."""

    names: list[str]
    fields: dict[str, int]
    id: int | None
    games: list[int]  # these may name the game that was played, as in PySolFC's log
    others: list[int]
    headings: frozenset[str]

    @classmethod
    def of(cls, names: list[str], line: int) -> "Columns":
        found = set(sources(names))
        roles = ["deal" if name in found and name not in KNOWN_COLUMNS else name for name in names]
        for name in sorted(KNOWN_COLUMNS):
            if roles.count(name) > 1:
                raise UnreadableError(
                    "unreadable_file", f"The header at line {line} has two columns that could be {quote(name)}."
                )
        fields = {name: index for index, name in enumerate(roles) if name in KNOWN_COLUMNS}
        games = [index for index, name in enumerate(roles) if name in (*_GAME_COLUMNS, "mode", "game_mode", "type")]
        others = [index for index, name in enumerate(roles) if name not in KNOWN_COLUMNS]
        return cls(names, fields, fields.pop("id", None), games, others, frozenset(names))
