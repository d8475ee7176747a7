"""Cuts a file of many deals into rows. Reading a row is left to whoever solves it (rows.py)."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import chain, islice, starmap, takewhile
from pathlib import Path
from typing import IO, Any

from ..errors import InputError, TooLargeError, UnreadableError, quote
from ..formats.board import rule_fields
from ..formats.board_lines import Kind, classify
from ..formats.json_text import JsonStream
from ..formats.lookahead import Lookahead
from ..formats.text import MAX_ITEM_SIZE, read_text, read_texts, split_lines, tidy_chunks
from ..game.catalogue import RULE_NAMES
from ..game.rules import DEFAULT_RULES, Rules, as_choice
from .boards import board_rows
from .deck_lines import deck_rows
from .lists import NoDealsError, bare, is_deal_name, list_rows
from .rows import RawRow
from .sheets import find_header, sheet_rows

_SAMPLE_LINES = 200
_SAMPLE_SIZE = 2**20
_HEAD_SIZE = 16 * 1024
_JSON_ARRAY = re.compile(r"\[(?!START BOARD|=)")
_DEALS_OBJECT = re.compile(r'\{[^{[]*"deals"\s*+:\s*+\[')
_PRETTY_JSON = re.compile(r'\{[^\n]*+\n\s*+["\]}[](?!\{)')


def read_rows(file: IO[bytes], limit: float = float("inf"), rules: Rules = DEFAULT_RULES) -> Iterator[RawRow]:
    """Raises, at the point where it shows, if the file is wrong as a whole. `limit` counts unzipped bytes.

    `rules` only tell where one board ends and the next begins.
    """
    refusals = []
    has_rows = False
    for sheet_name, chunks in read_texts(file, limit):
        rows = _detect(tidy_chunks(chunks), rules)
        if (game := as_choice(sheet_name)) in RULE_NAMES and game != "golf":
            rows = map(partial(_with_rules, {"rules": game}), rows)
        try:
            first = list(islice(rows, 1))
        except NoDealsError as refusal:  # a workbook may have a sheet of notes beside those of deals
            refusals.append(refusal)
            continue
        if has_rows and first and first[0].kind == "name" and not is_deal_name(first[0].content):
            continue  # notes too, though some line of them is a number
        has_rows |= bool(first)
        yield from chain(first, rows)
    if not has_rows:
        raise refusals[0] if refusals else UnreadableError("no_deals", "The file holds no deals.")


def peek_text(chunks: Iterator[str]) -> tuple[str, Iterator[str]]:
    """The start of the text, without its leading space, and all of the text."""
    ahead, head = Lookahead(chunks), ""
    for chunk in ahead.upcoming(_HEAD_SIZE):
        if len(head := head + chunk) >= _HEAD_SIZE:
            break
    return head.lstrip()[:_HEAD_SIZE], ahead


def _detect(chunks: Iterator[str], rules: Rules) -> Iterator[RawRow]:
    head, chunks = peek_text(chunks)
    if _JSON_ARRAY.match(head):
        return _array_rows(JsonStream(chunks))
    if _DEALS_OBJECT.match(head):
        return _deals_rows(JsonStream(chunks))
    if _PRETTY_JSON.match(head) and not head.partition("\n")[0].rstrip().endswith("}"):
        return _value_rows(JsonStream(chunks))
    if head.startswith(("<?", "<!", "<kpat")):
        return iter([RawRow(1, "board", _whole(chunks))])

    lines = Lookahead(split_lines(chunks))
    sample = list(_sample(lines))
    if not head.startswith("{"):
        above_boards = next((index for index, line in enumerate(sample) if _is_board_header(line)), None)
        if header := find_header(sample[:above_boards]):
            return _under_titles(sheet_rows(lines, header), sample[: header.line - 1])
        if above_boards is not None:
            return board_rows(lines, rules.table)
        if decks := deck_rows(lines, sample, rules):
            return decks
    if any(line.lstrip().startswith("{") for line in sample):
        return (RawRow(number, "json", line) for number, line in enumerate(lines, 1) if line.strip())
    return _under_titles(list_rows(lines, sample), list(takewhile(lambda line: not is_deal_name(bare(line)), sample)))


def _sample(lines: Lookahead[str]) -> Iterator[str]:
    size = 0
    for line in lines.upcoming(_SAMPLE_LINES):
        yield line[:_HEAD_SIZE]
        if (size := size + len(line)) > _SAMPLE_SIZE:
            return


def _under_titles(rows: Iterator[RawRow], titles: list[str]) -> Iterator[RawRow]:
    """Rules that a title names are those of each row that names none."""
    lines = [line for line in starmap(classify, enumerate(titles, 1)) if line.kind is Kind.RULE]
    if not lines:
        return rows
    named, numbers = rule_fields(lines), {line.number for line in lines}
    return (_with_rules(named, row) for row in rows if row.line not in numbers)


def _with_rules(named: Mapping[str, Any], row: RawRow) -> RawRow:
    if row.kind not in ("name", "cells"):
        return row
    return row._replace(
        kind="cells", content={**named, **({"deal": row.content} if row.kind == "name" else row.content)}
    )


def _is_board_header(line: str) -> bool:
    return classify(1, line).kind in (Kind.STOCK, Kind.WASTE)


def _whole(chunks: Iterator[str]) -> str:
    text = ""
    for chunk in chunks:
        text += chunk
        if len(text) > MAX_ITEM_SIZE:
            raise TooLargeError("too_large", f"A save may have at most {MAX_ITEM_SIZE:,} characters.")
    return text


def json_rows(stream: JsonStream) -> Iterator[RawRow]:
    """A row for each item of the array that comes next."""
    return (RawRow(line, "json", text) for line, text in stream.items())


def _array_rows(stream: JsonStream) -> Iterator[RawRow]:
    yield from json_rows(stream)
    stream.expect("")


def _deals_rows(stream: JsonStream) -> Iterator[RawRow]:
    for key in stream.keys():  # noqa: SIM118
        if key != "deals":
            raise UnreadableError("unreadable_file", f"A file holds only deals. Give {quote(key)} as an option.")
        yield from json_rows(stream)
    stream.expect("")


def _value_rows(stream: JsonStream) -> Iterator[RawRow]:
    while stream.peek():
        line, text = stream.value()
        yield RawRow(line, "json", text)


def folder_rows(folder: Path) -> Iterator[RawRow]:
    """A row for each file, in the order of their names, which become the ids."""
    names = sorted(
        (path.name for path in folder.iterdir() if path.is_file() and not _is_clutter(path.name)),
        key=lambda name: (re.sub(r"\d+", lambda number: number[0].zfill(24), name), name),
    )
    if not names:
        raise UnreadableError("no_deals", "The folder holds no files.")
    return (_file_row(folder / name) for name in names)


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name.lower() in ("thumbs.db", "desktop.ini")


def _file_row(path: Path) -> RawRow:
    try:
        with path.open("rb") as file:
            return RawRow(1, "board", read_text(file), path.name)
    except (InputError, OSError) as error:
        return RawRow(1, "error", str(error), path.name)
