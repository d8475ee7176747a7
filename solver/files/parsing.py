"""Reads one row of a batch into what the kernels need."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ..deals.codes import is_code
from ..deals.decks import deck_records, lay_out, read_deal
from ..deals.numbers import PLAIN_NUMBER, read_deal_number, refuse_rounded_json_number
from ..engines import records
from ..engines.samples import cards_to_play
from ..errors import IllegalMoveError, InputError, blaming, quote, whole_number
from ..formats import json_text
from ..formats.games import FILE_FIELDS, ID_FIELDS, RESULT_FIELDS, game_fields, is_deck, read_fields, with_one_source
from ..formats.moves import read_moves
from ..formats.notices import Notices
from ..formats.position_json import check_keys
from ..game.games import Game
from ..game.moves import Move
from ..game.position import Position
from ..game.rules import RULE_FIELDS, Rules, override_rules
from ..game.scoring import Scoring, check_scoring
from ..questions.verifying import Played, play_on
from .expectations import PLAYER_BESIDE_EXPECT, Expectation, read_expectation
from .play_counts import PlayCounts, read_play_counts
from .rows import PLAY_FIELDS, RawRow, rules_among
from .whole_deals import deck_of_board, deck_of_position

MAX_ID_LENGTH = 1000
SIGHTED_EXTRAS = frozenset({"hint", "rating", "simulation"})  # These depend on what a player sees.
PLAYED = "plays"  # As an extra, it reads each row's plays and wins.

_SIMULATED_EXTRAS = SIGHTED_EXTRAS - {"hint"}
_ROW_FIELDS = ("id", *FILE_FIELDS, "solution", "expect", *RESULT_FIELDS)
_MAY_NAME_RULES = frozenset({*RULE_FIELDS, "board"})


class ParsedRow(NamedTuple):
    """A row that has been read. A named deal keeps its deck, and is laid out only if an extra needs it."""

    rules: Rules
    record: bytes = b""  # none if some card is not known
    source: bytes | Position = b""
    deal: str | None = None
    id: str | int | None = None
    error: str | None = None
    played: Played | None = None  # by its own moves and solution
    notices: tuple[str, ...] = ()  # the causes alone, as a job counts them
    game: Game | None = None  # if moves led to its position
    has_illegal_move: bool = False  # as the cause of its error
    expect: Expectation | None = None
    results: PlayCounts | None = None

    def position(self) -> Position:
        return self.source if isinstance(self.source, Position) else lay_out(self.source, self.rules)

    @property
    def is_dealt(self) -> bool:
        """Whether it is a named deal, at its start."""
        return self.deal is not None and not self.game

    def is_plain_deal(self, rules: Rules) -> bool:
        """Whether its name and `rules` alone give its position."""
        return self.deal is not None and self.rules == rules and not isinstance(self.source, Position)


def by_rules(rows: Sequence[ParsedRow]) -> dict[Rules, list[int]]:
    """A row may name its own rules. Most have their neighbour's, which need no look-up."""
    indices: dict[Rules, list[int]] = {}
    rules, alike = None, list[int]()
    for index, row in enumerate(rows):
        if row.rules is not rules:
            alike = indices.setdefault(rules := row.rules, [])
        alike.append(index)
    return indices


def parse_row(
    row: RawRow,
    rules: Rules,
    include: Collection[str] = (),
    scoring: Scoring | None = None,
    *,
    only_replays: bool = False,
) -> ParsedRow:
    """Never raises for a bad row: the result carries its error."""
    row_id: str | int | None = row.id
    try:
        own_rules = override_rules(rules, **row.rules) if row.rules else rules
        if row.kind == "error":
            raise InputError("invalid_row", row.content)
        if not (only_replays or PLAYED in include) and row.kind == "name" and not is_deck(row.content):
            own_rules.require_name()
            deal, deck = read_deal(row.content, own_rules, from_spreadsheet=True)
            parsed = ParsedRow(own_rules, deck_records(deck, own_rules), deck, deal, row_id)
        else:
            fields, notices = _fields_of(row), Notices()
            if row.kind == "json" and fields.get("expect") is not None and "player" in fields:
                raise InputError("invalid_row", PLAYER_BESIDE_EXPECT)
            row_id = _take_id(fields, notices, row_id) if row.kind == "json" else row_id
            check_keys(fields, _ROW_FIELDS)
            line = row.line if row.kind == "board" else 1
            expect, results = _take_expectation(fields, include, notices), _take_results(fields, include, notices)
            if not only_replays:
                parsed = _to_solve(fields, own_rules, row_id, include, scoring, notices, line)
                parsed = _expecting(parsed, expect) if expect else parsed
                parsed = parsed._replace(results=results) if results else parsed
            else:
                if row.rules or not _MAY_NAME_RULES.isdisjoint(fields):
                    _refuse_or_note_other_rules((row.rules or {}) | rules_among(fields), rules, notices)
                parsed = _to_replay(fields, rules, row_id, include, scoring, notices, line)
        if parsed.rules.leaves_face_down_unsaid and not SIGHTED_EXTRAS.isdisjoint(include):
            Game(position := parsed.position(), parsed.rules).require_face_up(position)
        if scoring and parsed.rules is not rules:
            check_scoring(scoring, parsed.rules.table)
    except InputError as error:
        return _bad_row(row, rules, row_id, error)
    return parsed


def _fields_of(row: RawRow) -> dict[str, Any]:
    if row.kind == "json":
        return game_fields(json_text.loads(row.content))
    if row.kind == "board" or (row.kind == "name" and is_deck(row.content)):
        return {"board": row.content}
    return _cell_fields(row.content if row.kind == "cells" else {"deal": row.content})


def _bad_row(row: RawRow, rules: Rules, row_id: str | int | None, error: InputError) -> ParsedRow:
    has_line = row.kind == "board" and re.match(r"Line \d", error.detail)
    cause = error.detail if row.kind == "board" else str(error)
    located = f"l{cause[1:]}" if has_line else f"line {row.line}: {cause}"
    located = f"sheet {quote(row.sheet)}, {located}" if row.sheet else located
    return ParsedRow(rules, id=row_id, error=located, has_illegal_move=isinstance(error, IllegalMoveError))


def _take_id(fields: dict[str, Any], notices: Notices, file_name: str | int | None) -> str | int | None:
    value = None
    for name in filter(fields.__contains__, ID_FIELDS):
        if (given := fields.pop(name)) is not None and value is not None:
            notices.add(f"The field {name} was passed over, as another is the id")
        value = given if value is None else value
    if value is None:
        return file_name
    if isinstance(value, (str, int)) and len(str(value)) <= MAX_ID_LENGTH:
        return value
    if (number := whole_number(value)) is not None:
        return number
    raise InputError("invalid_id", f"{quote(value)} is not a whole number or text of up to {MAX_ID_LENGTH}.", "id")


def _take_expectation(fields: dict[str, Any], include: Collection[str], notices: Notices) -> Expectation | None:
    if (expect := fields.pop("expect", None)) in (None, ""):
        return None
    if "expect" in include:
        return read_expectation(expect)
    notices.add("The field expect was passed over")
    return None


def _take_results(fields: dict[str, Any], include: Collection[str], notices: Notices) -> PlayCounts | None:
    given = {name: fields.pop(name) for name in RESULT_FIELDS if name in fields}
    if PLAYED in include:
        return read_play_counts(given)
    for name in given:
        notices.add(f"The field {name} was passed over, as only calibrate reads it")
    return None


def _expecting(row: ParsedRow, expect: Expectation) -> ParsedRow:
    if expect.solvable is not None and not row.record:
        detail = "Some cards are not known, so one deal of them may be solvable and another not. Expect a win_rate."
        raise InputError("invalid_option", detail, "expect.solvable")
    if expect.ranges:
        Game(position := row.position(), row.rules).require_face_up(position)
    if expect.scoring:
        check_scoring(expect.scoring, row.rules.table)
    return row._replace(expect=expect)


def _deck_among(fields: dict[str, Any], rules: Rules) -> tuple[str | None, bytes] | None:
    """The name and the deck of a row that has only a deal's name, or only the cards of a tidy whole deal."""
    if len(fields) != 1:
        return None
    if "deal" in fields and not is_deck(deal := fields["deal"]):
        refuse_rounded_json_number(deal)
        rules.require_name()
        return read_deal(deal, rules)
    deck = deck_of_position(fields.get("position"), rules) or deck_of_board(fields.get("board"), rules)
    return (None, deck) if deck and (rules.is_named or rules.table.columns) else None


def _read_game(
    fields: dict[str, Any], rules: Rules, notices: Notices, line: int, *, whatever_it_names: bool = False
) -> tuple[Game, str | None]:
    """The row's game, and the name of its deal. A board's text may name other `rules`."""
    with suppress(InputError):  # The full reader says which field is at fault.
        if named := _deck_among(fields, rules):
            return Game(lay_out(named[1], rules), rules), named[0]
    refuse_rounded_json_number(fields.get("deal"))
    if whatever_it_names and fields.keys() != {"position"}:
        fields = fields | {**rules.to_json(), "layout": rules.layout or rules.table}
    game = read_fields(fields := with_one_source(fields, rules), rules, notices, line)
    return game, read_deal(fields["deal"], game.rules)[0] if "deal" in fields and not is_deck(fields["deal"]) else None


def _to_solve(
    fields: dict[str, Any],
    rules: Rules,
    row_id: str | int | None,
    include: Collection[str],
    scoring: Scoring | None,
    notices: Notices,
    line: int,
) -> ParsedRow:
    solution = fields.pop("solution", None)
    has_solution = "replay" in include and solution not in (None, "")
    if not has_solution and not notices.counts and (named := _deck_among(fields, rules)):
        return ParsedRow(rules, deck_records(named[1], rules), named[1], named[0], row_id)
    game, deal = _read_game(fields, rules, notices, line)
    if not SIGHTED_EXTRAS.isdisjoint(include):
        game.require_face_up(game.position)
    if "hint" in include:
        game.legal_moves()  # It raises if a card that the player can see is not given.
    position = game.position if game.moves else game.start  # A start still has the cards that leave by themselves.
    try:
        record = records.to_record(position, game.rules)
    except InputError:
        if SIGHTED_EXTRAS.isdisjoint(include) and not has_solution:
            raise
        if not _SIMULATED_EXTRAS.isdisjoint(include):
            cards_to_play(position, game.rules)  # It raises if the unknown cards cannot be dealt.
        record = b""
    played = None
    if has_solution or (game.moves and "replay" in include):
        with blaming("solution"):
            moves = read_moves(solution or (), game.rules.table, notices)
        played, _ = play_on(game, moves, scoring)
    causes = tuple(notices.counts)
    return ParsedRow(game.rules, record, position, deal, row_id, None, played, causes, game if game.moves else None)


def _refuse_or_note_other_rules(named: dict[str, Any], rules: Rules, notices: Notices) -> None:
    """A player could otherwise choose easier rules."""
    if override_rules(rules, **named) == rules:
        return
    if not rules.is_named:
        raise InputError("missing_field", "The row names a game, but only the batch's is replayed. Give it.", "rules")
    notices.add("The row names other rules than the batch does, and the batch's were used")


def _to_replay(
    fields: dict[str, Any],
    rules: Rules,
    row_id: str | int | None,
    include: Collection[str],
    scoring: Scoring | None,
    notices: Notices,
    line: int,
) -> ParsedRow:
    rules.require_name()
    played = {name: value for name in PLAY_FIELDS if (value := fields.pop(name, None)) not in (None, "")}
    for name in fields.keys() & RULE_FIELDS:
        del fields[name]
    game, deal = _read_game(fields, rules, notices, line, whatever_it_names=True)
    moves: tuple[Move, ...] = ()
    for name, value in played.items():
        with blaming(name):
            moves += read_moves(value, rules.table, notices)
    replayed = play_on(game, moves, scoring)[0] if played or game.moves else None
    source = game.position if "code" in include or "position" in include else b""  # Thousands would slow the collector.
    return ParsedRow(rules, b"", source, deal, row_id, None, replayed, tuple(notices.counts))


def _cell_fields(cells: dict[str, str]) -> dict[str, Any]:
    fields: dict[str, Any] = dict(cells)
    for name in "deal", "code":
        # A number may have been rounded here. Only the row's rules can read a code or a deck.
        if (text := cells.get(name)) and not (PLAIN_NUMBER.fullmatch(text) or is_code(text) or is_deck(text)):
            fields[name] = str(read_deal_number(text, from_spreadsheet=True))
    if "position" in cells:  # A cell holds text, in any form that a board may take.
        text = fields.pop("position")
        fields |= {"position": json_text.loads(text)} if "board" in cells else {"board": text}
    if not fields.keys() & {"deal", "code", "board"}:
        raise InputError("invalid_row", "The row names no deal.")
    return fields
