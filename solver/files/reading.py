"""Cuts a file of many deals into rows. Reading a row is left to whoever solves it (rows.py)."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, starmap, takewhile
from pathlib import Path
from typing import IO

from ..errors import InputError, TooLargeError, UnreadableError, blaming, quote
from ..formats.board import rule_fields
from ..formats.board_lines import HEADERS, Kind, Line, classify
from ..formats.json_text import JsonStream
from ..formats.lookahead import Lookahead
from ..formats.notices import Notices
from ..formats.text import MAX_ITEM_SIZE, open_texts, pieces, read_text
from ..formats.workbooks import in_digits
from ..game.rules import DEFAULT_RULES, Rules, override_rules
from .boards import PARTS, board_rows
from .deck_lines import deck_rows, holds_decks
from .lists import NoDealsError, bare, is_deal_name, lines_above_list, list_rows, refuse_other_figures
from .rows import RawRow
from .sheets import find_header, sheet_rows
from .titles import Titles
from .year_titles import doubting, possible_title

JSON_ARRAY = re.compile(r"\[(?!START BOARD|=)")

_SAMPLE_LINES = 200
_SAMPLE_SIZE = 2**20
_HEAD_SIZE = 16 * 1024
_DEALS_OBJECT = re.compile(r'\{[^{[]*"deals"\s*+:\s*+\[')
_ARRAY_START = re.compile(r'\s*+\[\s*+(?:$|[{"\d[])')
_PRETTY_JSON = re.compile(r'\{[^\n]*+\n\s*+["\]}[](?!\{)')

Cutter = Callable[[Iterator[tuple[int, str]]], Iterator[RawRow]]


def read_rows(
    file: IO[bytes], limit: float = float("inf"), rules: Rules = DEFAULT_RULES, notices: Notices | None = None
) -> Iterator[RawRow]:
    """Raises, at the point where it shows, if the file is wrong as a whole. `limit` counts unzipped bytes.

    `rules` only tell where one board ends and the next begins. `notices` are complete once the last row is read.
    """
    notices, refusals, has_rows = notices or Notices(), [], False
    for sheet, text in open_texts(file, limit, notices):
        notices.sheet = sheet
        try:
            with blaming(place=sheet and f"Sheet {quote(sheet)}"):
                for row in _rows(Lookahead(pieces(text)), rules, notices):
                    has_rows = True
                    yield _with_whole_id(row, notices) if sheet else row
        except NoDealsError as refusal:
            refusals.append(refusal)
            if sheet:
                notices.add('A sheet was passed over, as it is no list of deals and has no column headed "deal"')
        notices.sheet = None
    if not has_rows:
        cause = refusals[0] if refusals else UnreadableError("no_deals", "The file holds no deals.")
        raise UnreadableError(cause.code, " ".join([cause.detail, *notices]))


def _with_whole_id(row: RawRow, notices: Notices) -> RawRow:
    if not row.id or (digits := in_digits(row.id)) == row.id:
        return row
    notices.add("An id is stored as a number, so a spreadsheet may have rounded it to 15 digits", f"line {row.line}")
    return row._replace(id=digits)


def first_lines(text: Lookahead[str]) -> tuple[str, list[str]]:
    """The start of a text without its leading space, and its first lines. They stay unread."""
    lines: list[str] = []
    size = filled = 0
    for line in text.upcoming(_HEAD_SIZE):
        lines.append(line[:_HEAD_SIZE].removesuffix("\n"))
        if (size := size + len(line)) > _SAMPLE_SIZE or (filled := filled + bool(line.strip())) == _SAMPLE_LINES:
            break
    return "\n".join(lines).lstrip()[:_HEAD_SIZE], lines


def _rows(text: Lookahead[str], rules: Rules, notices: Notices) -> Iterator[RawRow]:
    head, sample = first_lines(text)
    is_pretty = _PRETTY_JSON.match(head) and not head.partition("\n")[0].rstrip().endswith("}")
    if is_pretty or JSON_ARRAY.match(head) or _DEALS_OBJECT.match(head):
        return _json_values(JsonStream(text), is_wrapped=bool(_DEALS_OBJECT.match(head)))
    if head.startswith(("<?", "<!", "<kpat")):
        return iter([RawRow(1, "board", _within_limit("".join(text.take(MAX_ITEM_SIZE + 1, len)), "save"))])
    _within_limit("".join(text.upcoming(1)))
    kinds = Lookahead(starmap(classify, enumerate(() if head.startswith("{") else sample, 1)))
    above, start, cut = _form(kinds, sample, titles := Titles(rules, notices))
    lines = list(kinds.upcoming(above))
    # Rules that are named above the rows are those of each that names none. Other lines there are titles.
    titles.read_top(lines)
    for line in lines[:start]:
        if line.kind is not Kind.RULE:
            titles.pass_over(line.number, line.text)
    numbered = islice(enumerate(map(_within_limit, text), 1), start, None)
    if used := {line.number for line in lines[start:] if line.kind is Kind.RULE}:
        return titles.applied(cut(each for each in numbered if each[0] not in used))
    return titles.applied(cut(numbered))


def _form(kinds: Lookahead[Line], sample: list[str], titles: Titles) -> tuple[int, int, Cutter]:
    """How many lines stand above the deals, how many of those are no rows, and what cuts the rest.

    Telling a line's kind is slow, and a sheet shows what it is within its first few.
    """
    title = possible_title(sample if any(kinds.upcoming(1)) else [], titles.notices.sheet)
    untitled = ["" if index == title else line for index, line in enumerate(sample)]
    above_boards = takewhile(lambda line: line.kind not in HEADERS, kinds.upcoming(len(sample)))
    if header := find_header(untitled[line.number - 1] for line in above_boards):
        return header.line - 1, header.line, partial(sheet_rows, header=header, titles=titles)
    lines = list(kinds.upcoming(len(sample)))
    top = list(takewhile(lambda line: line.kind not in PARTS, lines))
    if any(line.kind in HEADERS for line in lines):  # Titles are all boards' only if a blank line sets them apart.
        apart = takewhile(lambda line: line.kind is not Kind.FIGURE, top)
        end = max((line.number for line in apart if line.kind is Kind.BLANK), default=0)
        layout = override_rules(titles.rules, **rule_fields(top[:end])).table
        return end, end, partial(board_rows, layout=layout, titles=titles)
    if len(top) < len(lines) and holds_decks(lines, rules := override_rules(titles.rules, **rule_fields(top))):
        return len(top), len(top), partial(deck_rows, rules=rules, titles=titles)
    _refuse_array_below_title(sample)
    if any(line.lstrip().startswith("{") for line in sample):
        return 0, 0, partial(_json_lines, titles=titles)
    above, start = lines_above_list(untitled)
    if titles.notices.sheet:
        refuse_other_figures(titles.notices.sheet, sample[above - 1] if above else "")
    if title is not None:
        return max(above, title), min(start, title), lambda numbered: doubting(list_rows(numbered, titles), title + 1)
    return above, start, partial(list_rows, titles=titles)


def _refuse_array_below_title(sample: list[str]) -> None:
    for number, line in enumerate(takewhile(lambda line: not line.lstrip().startswith("{"), sample), 1):
        if is_deal_name(bare(line)):
            return
        if _ARRAY_START.match(line):
            detail = f"The JSON array at line {number} has a title or a comment above it. JSON has none, so remove it."
            raise NoDealsError("invalid_json", detail)


def _json_lines(numbered: Iterator[tuple[int, str]], titles: Titles) -> Iterator[RawRow]:
    for number, line in numbered:
        if not line.startswith("{"):
            if not line.strip() or titles.takes_rules(number, line):
                continue
            titles.watch(number, line.partition("{")[0])
        yield RawRow(number, "json", line)


def _within_limit(text: str, what: str = "line") -> str:
    if len(text := text.removesuffix("\n")) > MAX_ITEM_SIZE:
        raise TooLargeError("too_large", f"A {what} is over the limit of {MAX_ITEM_SIZE:,} characters.")
    return text


def json_rows(stream: JsonStream) -> Iterator[RawRow]:
    """A row for each item of the array that comes next."""
    return (RawRow(line, "json", text) for line, text in stream.items())


def _json_values(stream: JsonStream, *, is_wrapped: bool) -> Iterator[RawRow]:
    """One array, bare or as the `deals` of an object, or else any number of objects."""
    if is_wrapped or stream.peek() == "[":
        for key in stream.keys() if is_wrapped else ["deals"]:
            if key != "deals":
                raise UnreadableError("unreadable_file", f"A file holds only deals. Give {quote(key)} as an option.")
            yield from json_rows(stream)
        stream.expect("")
    while stream.peek():
        line, text = stream.value()
        yield RawRow(line, "json", text)


def folder_rows(folder: Path, notices: Notices | None = None) -> Iterator[RawRow]:
    """A row for each file, in the order of their names, which become the ids."""
    paths = []
    for path in sorted(folder.iterdir(), key=lambda path: (re.sub(r"\d+", lambda n: n[0].zfill(24), path.name), path)):
        if path.is_file() and not path.name.startswith(".") and path.name.lower() not in ("thumbs.db", "desktop.ini"):
            paths.append(path)
        elif notices:
            notices.add("A folder or a hidden file was passed over", quote(path.name))
    if not paths:
        raise UnreadableError("no_deals", "The folder holds no files.")
    return (_file_row(path, notices) for path in paths)


def _file_row(path: Path, notices: Notices | None) -> RawRow:
    try:
        with path.open("rb") as file:
            text = read_text(file, notices)
        is_row = text.lstrip().startswith("{") and '"expect"' in text  # A board has no more than its game.
        return RawRow(1, "json" if is_row else "board", text, path.name)
    except (InputError, OSError) as error:
        return RawRow(1, "error", str(error), path.name)
