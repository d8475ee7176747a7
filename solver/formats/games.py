"""The one way from a user's description of a game to a Game."""

import re
from collections.abc import Mapping
from typing import Any

from ..deals.decks import lay_out, read_deal
from ..deals.numbers import PLAIN_NUMBER, refuse_rounded_json_number
from ..errors import InputError, TooLargeError, UnreadableError, blaming, quote
from ..game.cards import RANKS
from ..game.games import Game
from ..game.rules import DEFAULT_RULES, RULE_FIELDS, Rules, override_rules
from . import json_text
from .cards import JOINED_CARDS, has_suit
from .moves import read_moves
from .notices import Notices, layout_doubts
from .pasting import tidy
from .position_json import POSITION_FIELDS, SOLVITAIRE_COLUMNS, check_keys, read_position
from .signatures import refuse_binary_formats
from .text import MAX_ITEM_SIZE

SOURCES = ("deal", "board", "position")
_FILE_SOURCES = ("deal", "code", "position", "board")  # those that say the most come first
FILE_FIELDS = (*_FILE_SOURCES, "moves", *RULE_FIELDS)
ID_FIELDS = ("id", "player", "name")  # The first of these that a row has is its id.
RESULT_FIELDS = ("plays", "wins")  # of a level, among a studio's own players
_ABOUT_THE_GAME = ("solution", "expect", *RESULT_FIELDS)

_PILES, _BESIDE = (*POSITION_FIELDS, SOLVITAIRE_COLUMNS), (*ID_FIELDS, "moves", *_ABOUT_THE_GAME, *RULE_FIELDS)
_NO_PILES = frozenset({"deal", *_BESIDE})
_OF_THE_RULES = ("empty_waste", "missing_field")  # With these codes, the fault may be in a rule field.
_BELOW_COMMENTS = re.compile(r"(?:(?:#|//|/\*).*+\s++)++\{")  # It is refused as JSON, and not as a board.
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


def read_json_game(fields: Mapping[str, Any], defaults: Rules = DEFAULT_RULES, notices: Notices | None = None) -> Game:
    with blaming("deal"):
        refuse_rounded_json_number(fields.get("deal"))
    return read_fields(fields, defaults, notices)


def read_fields(
    fields: Mapping[str, Any], defaults: Rules = DEFAULT_RULES, notices: Notices | None = None, first_line: int = 1
) -> Game:
    """`defaults` holds unless the fields name other rules. `first_line` numbers a board's lines."""
    sources = [source for source in SOURCES if fields.get(source) is not None]
    if len(sources) != 1:
        detail = f"Give exactly one of deal, board and position{', not ' + ' and '.join(sources) if sources else ''}."
        raise InputError("one_source_required", detail, sources[-1] if sources else "deal")
    asked = {name: fields[name] for name in RULE_FIELDS if fields.get(name) is not None}
    rules, notices, [source] = override_rules(defaults, **asked), notices or Notices(), sources
    is_dealt = source == "deal" and not is_deck(fields[source])
    try:
        if source == "position":
            game = Game(read_position(fields[source], rules.table, notices), rules)
        elif is_dealt:
            game = Game(lay_out(read_deal(fields[source], rules)[1], rules), rules, is_dealt=True)
        else:
            game = _read_board(fields[source], asked, rules, notices, first_line)
    except InputError as error:
        error.field = error.field if error.field in ("opening", "rules") and error.code in _OF_THE_RULES else source
        error.code = "invalid_deal" if source == "deal" and not is_dealt else error.code
        raise
    for cause in layout_doubts(game.rules):
        notices.add(cause)
    if fields.get("moves") is None and not notices.counts:
        return game
    with blaming("moves"):
        more = () if fields.get("moves") is None else read_moves(fields["moves"], game.rules.table, notices)
    if game.moves and more:  # An illegal move's index counts within `moves`.
        Game(game.position, game.rules, more)
    made = game.moves + more
    return Game(game.start, game.rules, made, notices=notices, marked_down=notices.marked_down, is_dealt=game.is_dealt)


def _read_board(text: object, asked: dict[str, Any], rules: Rules, notices: Notices, first_line: int) -> Game:
    if not isinstance(text, str):
        raise InputError("invalid_board", f"{quote(text)} is not text. An object goes in `position`.")
    if len(text) > MAX_ITEM_SIZE:
        raise TooLargeError("too_large", f"A board may have at most {MAX_ITEM_SIZE:,} characters.")
    content = (text := tidy(text)).strip()
    try:
        refuse_binary_formats(content[:16].encode("latin-1", "replace"))
        if content.startswith("{") or (content.endswith("}") and _BELOW_COMMENTS.match(content)):
            return _read_json_board(json_text.loads(text), asked, rules, notices)
    except UnreadableError as error:  # The request itself was readable.
        raise InputError(error.code, error.detail) from None
    if content.startswith(("<?", "<!")) or content[:5].lower() == "<kpat":
        from .kpat import read_kpat  # The XML parser is slow to import.

        return read_kpat(text, rules)
    if _DEAL_NAME.fullmatch(content) and not is_deck(content):
        return Game(lay_out(read_deal(content, rules, from_spreadsheet=True)[1], rules), rules, is_dealt=True)
    from .board import read_board  # Its patterns are slow to compile.

    return read_board(text, first_line, rules, asked, notices)


def is_deck(deal: object) -> bool:
    """Whether what stands in a deal's place is a line of cards. No deal's name has several short words."""
    if not isinstance(deal, str) or deal.isdecimal() or PLAIN_NUMBER.fullmatch(deal):
        return False
    words = re.findall(r"[^\s,;|\"']+", deal[:200]) or [""]
    is_joined = len(words[0]) > len(RANKS) and bool(JOINED_CARDS.fullmatch(words[0]))
    return is_joined or (len(words) > 1 and has_suit(words[0])) or sum(len(word) <= 2 for word in words) > 3


def _is_result(value: object) -> bool:
    """Whether it is a row of Caddie's own results."""
    return isinstance(value, dict) and ("solvable" in value or "first_illegal" in value or "win_rate_ci95" in value)


def game_fields(value: object) -> dict[str, Any]:
    """The fields of a game in a JSON file, which may also be a bare position or deal name. An `id` is passed on."""
    if not isinstance(value, dict):
        return {"deal": "null" if value is None else value}
    if "variant" in value and "rules" not in value:
        value["rules"] = value.pop("variant")
    if _is_result(value):
        # A misspelt check must not pass unseen.
        misspelt = [key for key in value if key.lower().startswith("expect") and isinstance(value[key], dict | list)]
        return {
            key: value[key]
            for key in ("id", *_ABOUT_THE_GAME, *FILE_FIELDS, *misspelt)
            if value.get(key) not in (None, "")
        }
    piles = {key for key in value.keys() - _NO_PILES if key in _PILES or isinstance(value[key], list)}
    if piles and not any(value.get(key) is not None for key in {*_FILE_SOURCES} - piles):
        beside = {key: value.pop(key) for key in _BESIDE if key in value}
        return beside | {"position": value}
    return value


def with_one_source(fields: Mapping[str, Any], defaults: Rules) -> dict[str, Any]:
    """A file may give its game in several forms, as Caddie's own output does. They must agree."""
    names = [name for name in _FILE_SOURCES if fields.get(name) is not None]
    sources = [{"deal" if name == "code" else name: fields[name]} for name in names]
    rule_fields = {name: fields[name] for name in RULE_FIELDS if name in fields}
    try:
        games = [read_json_game(source | rule_fields, defaults) for source in sources] if len(sources) > 1 else []
    except InputError as error:
        if error.field == "deal" and "position" in names:
            error.detail += " If the level was edited, remove its deal and its code, and keep its position."
        raise
    if (
        len({(g.position.piles, g.position.waste[-1:], g.position.stock, g.position.counters, g.rules) for g in games})
        > 1
    ):
        raise InputError("invalid_row", f"The row's {' and '.join(names)} describe different games. Keep one of them.")
    return {name: value for name, value in fields.items() if name not in _FILE_SOURCES} | next(iter(sources), {})


def _read_json_board(value: object, asked: dict[str, Any], rules: Rules, notices: Notices) -> Game:
    fields = game_fields(value)
    if isinstance(value, dict) and "solvable" in value:
        fields.pop("solution", None)
    for name in filter(fields.__contains__, ("expect", *RESULT_FIELDS)):
        del fields[name]
        notices.add(f"The field {name} was passed over")
    check_keys(fields, ("id", *FILE_FIELDS))
    if isinstance(fields.get("board"), str) and tidy(fields["board"]).lstrip().startswith("{"):
        raise InputError("invalid_board", "JSON is nested in a board that is itself JSON. Use `position`.")
    return read_json_game(with_one_source(fields | asked, rules), rules, notices)
