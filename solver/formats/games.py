"""The one way from a user's description of a game to a Game."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any

from ..deals.decks import lay_out, read_deal
from ..deals.numbers import refuse_rounded_json_number
from ..errors import InputError, TooLargeError, UnreadableError, blaming, quote
from ..game.position import Move, Position
from ..game.rules import DEFAULT_RULES, RULE_FIELDS, Rules, override_rules
from ..game.state import Game
from . import json_text
from .board import check_whole, read_board, refuse_bare_deck
from .board_lines import classify
from .cards import has_suit
from .moves import read_moves
from .position_json import POSITION_FIELDS, SOLVITAIRE_COLUMNS, check_keys, read_position
from .text import MAX_ITEM_SIZE, refuse_binary_formats, tidy

SOURCES = ("deal", "board", "position")
_FILE_SOURCES = ("deal", "code", "position", "board")  # those that say the most come first
FILE_FIELDS = (*_FILE_SOURCES, "moves", *RULE_FIELDS)

_DEAL_NAME = re.compile(r"#?\s*+(\d|golf\d|pysolfc|ms|kpat).*", re.IGNORECASE)


def read_game(
    deal: object = None,
    *,
    board: object = None,
    position: object = None,
    moves: object = None,
    rules: object = None,
    draw_rule: object = None,
    opening: object = None,
    layout: object = None,
) -> Game:
    """A game from exactly one of `deal` (a number, name or code), `board` (text in any format that Caddie
    reads) and `position` (a Position, or its JSON). The arguments are the HTTP API's fields, and
    `rules` may also be a Rules."""
    fields = {"deal": deal, "board": board, "position": position, "moves": moves}
    return read_fields(fields | {"rules": rules, "draw_rule": draw_rule, "opening": opening, "layout": layout})


def read_json_game(fields: Mapping[str, Any], defaults: Rules = DEFAULT_RULES, first_line: int = 1) -> Game:
    with blaming("deal"):
        refuse_rounded_json_number(fields.get("deal"))
    return read_fields(fields, defaults, first_line)


def read_fields(fields: Mapping[str, Any], defaults: Rules = DEFAULT_RULES, first_line: int = 1) -> Game:
    """`defaults` holds unless the fields name other rules. `first_line` numbers a board's lines."""
    sources = [source for source in SOURCES if fields.get(source) is not None]
    if len(sources) != 1:
        raise InputError(
            "one_source_required",
            f"Give exactly one of deal, board and position{', not ' + ' and '.join(sources) if sources else ''}.",
            sources[-1] if sources else "deal",
        )
    rules = override_rules(defaults, *map(fields.get, RULE_FIELDS))
    [source] = sources
    made: tuple[Move, ...] = ()
    with blaming(source):
        if source == "deal":
            start = lay_out(read_named_deal(fields["deal"], rules)[1], rules)
        elif source == "position":
            start = read_position(fields["position"], rules.table)
        else:
            start, made, rules = _read_board(fields, rules, first_line)
    if fields.get("moves") is not None:
        with blaming("moves"):
            more = read_moves(fields["moves"], rules.table)
        if made:  # so that an illegal move's index counts within `moves`
            Game(Game(start, rules, made).position, rules, more)
        made += more
    return Game(start, rules, made)


def _read_board(fields: Mapping[str, Any], rules: Rules, first_line: int) -> tuple[Position, tuple[Move, ...], Rules]:
    text = fields["board"]
    if not isinstance(text, str):
        raise InputError("invalid_board", f"{quote(text)} is not text. An object goes in `position`.")
    if len(text) > MAX_ITEM_SIZE:
        raise TooLargeError("too_large", f"A board may have at most {MAX_ITEM_SIZE:,} characters.")
    text = tidy(text)
    content = text.strip()
    asked = {name: fields[name] for name in RULE_FIELDS if fields.get(name) is not None}  # before the file's own
    try:
        refuse_binary_formats(content[:16].encode("latin-1", "replace"))
        if content.startswith("{"):
            game = _read_json_board(json_text.loads(text), asked, rules)
            return game.start, game.moves, game.rules
    except UnreadableError as error:  # the request itself was readable
        raise InputError(error.code, error.detail) from None
    if content.startswith(("<?", "<!")) or content[:5].lower() == "<kpat":
        from .kpat import read_kpat  # the XML parser is slow to import

        start, moves = read_kpat(text, rules)
        return start, Game(start, rules, moves).moves, rules
    if _DEAL_NAME.fullmatch(content) and not (rules.table.covered_by and _is_deck(content)):
        return lay_out(read_named_deal(content, rules, from_spreadsheet=True)[1], rules), (), rules
    position, rules = read_board(text, first_line, partial(_with_both, rules, asked))
    if rules.opening != "free":
        check_whole(position)
    return position, (), rules


def _is_deck(line: str) -> bool:
    """It may start with a digit, as a deal's number does."""
    return has_suit(line.split()[0])


def _with_both(defaults: Rules, asked: dict[str, Any], named: dict[str, str]) -> Rules:
    return override_rules(defaults, **(named | asked))


def read_named_deal(name: object, rules: Rules, *, from_spreadsheet: bool = False) -> tuple[str, bytes]:
    """As `read_deal`, but it knows a deck when it is given one."""
    try:
        return read_deal(name, rules, from_spreadsheet=from_spreadsheet)
    except InputError as error:
        if isinstance(name, str | list) and rules.table.columns:
            refuse_bare_deck([classify(1, str(name)[:1000])], error.code)
        raise


def game_fields(value: object) -> dict[str, Any]:
    """The fields of a game in a JSON file, which may also be a bare position or deal name. An `id` is passed on."""
    if not isinstance(value, dict):
        return {"deal": "null" if value is None else value}
    if "variant" in value and "rules" not in value:
        value["rules"] = value.pop("variant")
    if "solvable" in value:  # a row of Caddie's own results
        return {key: value[key] for key in ("id", "solution", *FILE_FIELDS) if value.get(key) not in (None, "")}
    if value.keys() & {*POSITION_FIELDS, SOLVITAIRE_COLUMNS} and not value.keys() & {*SOURCES}:
        beside = {key: value.pop(key) for key in ("id", "moves", "solution", *RULE_FIELDS) if key in value}
        return beside | {"position": value}
    return value


def with_one_source(fields: Mapping[str, Any], defaults: Rules) -> dict[str, Any]:
    """A file may give its game in several forms, as Caddie's own output does. They must agree."""
    sources = [
        {"deal" if name == "code" else name: fields[name]} for name in _FILE_SOURCES if fields.get(name) is not None
    ]
    rule_fields = {name: fields[name] for name in RULE_FIELDS if name in fields}
    if len(sources) > 1:
        games = [read_json_game(source | rule_fields, defaults) for source in sources]
        if len({(g.position.piles, g.position.waste[-1:], g.position.stock, g.rules) for g in games}) > 1:
            names = " and ".join(name for name in _FILE_SOURCES if fields.get(name) is not None)
            raise InputError("invalid_row", f"The row's {names} describe different games. Keep one of them.")
    return {name: value for name, value in fields.items() if name not in _FILE_SOURCES} | next(iter(sources), {})


def _read_json_board(value: object, asked: dict[str, Any], rules: Rules) -> Game:
    fields = game_fields(value)
    if isinstance(value, dict) and "solvable" in value:
        fields.pop("solution", None)
    check_keys(fields, ("id", *FILE_FIELDS))
    if isinstance(fields.get("board"), str) and tidy(fields["board"]).lstrip().startswith("{"):
        raise InputError("invalid_board", "JSON is nested in a board that is itself JSON. Use `position`.")
    return read_json_game(with_one_source(fields | asked, rules), rules)
