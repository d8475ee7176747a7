"""What the columns of a sheet hold, by their headings."""

import re
from difflib import get_close_matches
from functools import lru_cache

from ..errors import UnreadableError, quote
from ..formats.board_lines import USUAL_RULES
from ..formats.cards import is_surely_a_card
from ..formats.games import RESULT_FIELDS
from ..game.card_spellings import look_up_card
from ..game.catalogue import DRAW_RULES, GAME_NAMES, GOLF_RULES, OPENINGS, RULE_SETS
from ..game.choices import as_choice
from .expectations import EXPECT_COLUMNS, PLAYER_BESIDE_EXPECT, joined_cells
from .titles import Titles

SOURCE_COLUMNS = {"deal", "code", "board", "position"}
KNOWN_COLUMNS = {*SOURCE_COLUMNS, "id", "moves", "rules", "draw_rule", "opening", *EXPECT_COLUMNS}
# People use these headings for things of their own too, so such a column is read only if it holds what Caddie would.
SHARED_COLUMNS = {
    **dict.fromkeys(("variant", "variation", "game_type", "game_variant"), "rules"),
    **dict.fromkeys(("moves_played", "moves_made", "moves_so_far"), "moves"),
    **dict.fromkeys(("solution", "solutions", "submitted_solution", "user_solution"), "solution"),
    **dict.fromkeys(("player_solution", "player_s_solution"), "solution"),
    **dict.fromkeys(("plays", "attempts", "games_played", "times_played"), "plays"),
    **dict.fromkeys(("wins", "games_won", "times_won"), "wins"),
    "expect": "expect",
    "layout": "layout",
    "draw_rules": "draw_rule",
}

_ALSO_DEAL = re.compile(r"(pysol(fc)?_)?(deal|game)(_(number|no|num|name|code|id))?|deals|seed")
_MAY_BE_THE_ID = ("player", "player_id", "player_name", "name")  # the best first
_GAME_COLUMNS = ("game", "game_name")  # the deal if no other column is
_MAY_NAME_THE_GAME = (*_GAME_COLUMNS, "mode", "game_mode", "type")
_SYNONYMS = {"rule": "rules", "ruleset": "rules", "rule_set": "rules", "drawrule": "draw_rule", "move": "moves"}
# Headings that people and Caddie itself add. Beside a known one, they tell a header from a bad row.
_COMMON_COLUMNS = re.compile(
    "notes?|comments?|name|title|label|date|day|time|player|level|score|result|status|number|no|index|error|solvable|"
    "(cards|stock)_left|difficulty|rating(_version)?|player_win_rate|critical_moves|started_at|best_move|win_chance|"
    f"hint_exact|legal|won|first_illegal|{_ALSO_DEAL.pattern}|"
)
_A_SOLITAIRE = re.compile(
    r"(golf|putt|klondike|spider|free-?cell|pyramid|peaks|black-hole|elevator|escalator|thieves|yukon)[abc]?(?![a-z])"
)
# These mean nothing but rules, wherever they stand.
_RULE_WORDS = {name for name in (*GAME_NAMES, *DRAW_RULES, *OPENINGS) if "-" in name or name in RULE_SETS}
_FREE_TEXT = ("id", "moves", "solution", "expect")
_LONGEST_LABEL = 100


def column_name(cell: str) -> str:
    name = re.sub(r"[\W_]+|(?<=[a-z]{4})(?=[A-Z])", "_", cell[:_LONGEST_LABEL]).lower().strip("_")
    return _SYNONYMS.get(name, name)


def sources(names: list[str]) -> list[str]:
    """The columns that could hold the game. A bare "number" is a row's, unless nothing else is there."""
    if exact := [name for name in names if name in SOURCE_COLUMNS]:
        return exact + [name for name in names if "deal" in exact and re.fullmatch("(deal|game)_(number|no|num)", name)]
    unknown = [name for name in names if name and name not in KNOWN_COLUMNS and name not in SHARED_COLUMNS]
    likely = unknown if unknown == ["number"] else list(filter(_ALSO_DEAL.fullmatch, unknown))
    return [name for name in likely if name not in _GAME_COLUMNS] or likely or [n for n in names if n == "deck"]


def is_familiar(name: str) -> bool:
    return name in KNOWN_COLUMNS or name in SHARED_COLUMNS or bool(_COMMON_COLUMNS.fullmatch(name))


@lru_cache(1024)
def could_be(field: str, text: str) -> bool:
    """Whether a cell was meant for this field, even if it is misspelt or names a game that Caddie lacks."""
    if field in ("moves", "solution"):
        words = re.findall(r"[^\s,;:@\"'\[\]{}]+", text)
        is_named = any(is_surely_a_card(word) or word.lower() in ("draw", "talon", "stack", "action") for word in words)
        return is_named or (("@" in text or len(words) > 1) and all(w == "0" or look_up_card(w) for w in words))
    if field in RESULT_FIELDS:
        return text[:1].isdecimal()
    if field == "expect":  # A check that is written wrongly must fail, and not be passed over.
        return bool(re.search(r"[{%]|\d[.,]\d|rate|solvable", text, re.IGNORECASE))
    name, choices = as_choice(text), DRAW_RULES if field == "draw_rule" else GAME_NAMES
    if field == "layout" and re.match(r"\{|\d\d?\s*+(x|\xd7|by|\*)\s*+\d{0,2}$", text, re.IGNORECASE):
        return True
    is_near = not any(map(str.isdigit, name)) and bool(get_close_matches(name, choices, 1, 0.8))
    return is_near or bool(_A_SOLITAIRE.search(name))


class Columns:
    """Where each thing is in a row. `ahead` are the first rows, which show what a shared heading means."""

    def __init__(self, headings: list[str], line: int, ahead: list[list[str]], titles: Titles) -> None:
        self.headings, self.names, self._titles = headings, list(map(column_name, headings)), titles
        found = sources(self.names)
        self._roles = ["deal" if name in found and name not in KNOWN_COLUMNS else name for name in self.names]
        if twice := next((name for name in sorted(KNOWN_COLUMNS) if self._roles.count(name) > 1), None):
            detail = f"The header at line {line} has two columns that could be {quote(twice)}."
            raise UnreadableError("unreadable_file", detail)
        self.has_own_id = "id" in self._roles
        is_of_levels = any(
            SHARED_COLUMNS.get(name) in ("expect", "plays") or name in EXPECT_COLUMNS for name in self.names
        )
        may_be_the_id = (*_MAY_BE_THE_ID, *("level", "level_id", "level_name") * is_of_levels)
        if not self.has_own_id and (stand_ins := [name for name in may_be_the_id if name in self._roles]):
            self._roles[self._roles.index(stand_ins[0])] = "id"
        self.source = next(index for index, name in enumerate(self._roles) if name in SOURCE_COLUMNS)
        self._read = {index: name for index, name in enumerate(self._roles) if name in KNOWN_COLUMNS}
        self._is_log = {"game_number", "started_at"} <= {*self.names}  # In PySolFC's, every row names its game.
        filled = [(index, cell) for cells in ahead for index, cell in enumerate(cells[: len(headings)]) if cell]
        used = {index for index, cell in filled if self._field(index, cell)}
        self._passed_over: set[int] = set()
        for index in sorted({index for index, _ in filled} - used):
            self._pass_over(index)
        games = {as_choice(cell) for index, cell in filled if self._roles[index] in _GAME_COLUMNS} - {"golf"}
        self._is_golf_exact = self._is_log or any(GAME_NAMES.get(game) in GOLF_RULES for game in games)

    def _pass_over(self, index: int) -> None:
        self._passed_over.add(index)
        why = ", as its values are not what Caddie means by that heading" * (self.names[index] in SHARED_COLUMNS)
        self._titles.notices.add(f"A column was passed over{why}", quote(self.headings[index] or index + 1))

    def _field(self, index: int, cell: str) -> str | None:
        """A shared heading is Caddie's from the first cell that shows it, so that a later typo is an error."""
        name, cell = self._roles[index], cell[:_LONGEST_LABEL]
        if index not in self._read and name in SHARED_COLUMNS and could_be(SHARED_COLUMNS[name], cell):
            self._read[index] = SHARED_COLUMNS[name]
        is_game = name in _MAY_NAME_THE_GAME and (self._is_log or could_be("rules", cell))
        return "game" if is_game else self._read.get(index)

    def fields(self, cells: list[str], line: int) -> tuple[dict[str, str], str | None]:
        """What a row's cells say, and its fault if it has one."""
        fields, fault = dict[str, str](), None
        for index, cell in enumerate(cells[: len(self.names)]):
            field = cell and (self._read.get(index) or self._field(index, cell))
            name = "" if field in _FREE_TEXT or cell.isdecimal() else as_choice(cell[:_LONGEST_LABEL])
            if field == "game" and name not in GAME_NAMES:
                fault = f"The game is {quote(cell)}, which is not one of {', '.join(RULE_SETS)}."
            elif field and not (field == "rules" and name in USUAL_RULES):
                # Plain "Golf" is the family, and gives way to any rule set.
                first = fields.setdefault("rules" if field == "game" and name != "golf" else field, cell)
                if first != cell and GAME_NAMES.get(as_choice(first), first) != GAME_NAMES.get(name):
                    fault = f"One column says {quote(first)}, and another {quote(cell)}. Keep one of them."
            elif name in _RULE_WORDS:
                self._titles.notices.add("Rules under a heading of another kind were not used", f"line {line}", cell)
            elif cell and not field and index not in self._passed_over:
                if self._roles[index] in _MAY_NAME_THE_GAME:
                    self._titles.notices.add("A cell that names no game was passed over", f"line {line}", cell)
                else:
                    self._pass_over(index)
        if parts := {name: fields.pop(column) for column, name in EXPECT_COLUMNS.items() if column in fields}:
            fault = "Give expect in one column or in parts, not both." if "expect" in fields else fault
            fields["expect"] = joined_cells(parts)
        if "expect" in fields and "player" in self.names:
            fault = PLAYER_BESIDE_EXPECT
        if fields.pop("game", None) and "rules" not in fields:
            fields["rules"] = self._titles.plain_golf(f"line {line}", is_exact=self._is_golf_exact)
        return fields, fault
