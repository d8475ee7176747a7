"""Board text, as black-hole-solve reads it and PySolFC and KPat write it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise, permutations

from ..errors import InputError, blaming
from ..game.cards import ACE, DECK, KING, SPELLINGS, UNSEEN, Card, look_up_card, read_card
from ..game.position import COLUMNS, DEPTH, MAX_STOCK, Position, check_shape

HEADER = re.compile(r"""[\s"',;]*(talon|stock|foundations?|founds?|waste)["']?\s*:(.*)""", re.IGNORECASE)
_PUNCTUATION = str.maketrans(",;\"'|", "     ")
_MOST_LINES = 200  # of one board in a file of many
_FORM = 'a "Talon:" line, a "Foundations:" line with the waste\'s top card, then a line for each of seven columns'


def _header_kind(header: re.Match[str]) -> str:
    return "stock" if header[1].lower() in ("talon", "stock") else "waste"


def _words(line: str) -> list[str]:
    """A column may start with a colon, as in black-hole-solve's own output."""
    return line.translate(_PUNCTUATION).strip().removeprefix(":").split()


def _cards(text: str, line: int) -> tuple[Card, ...]:
    try:
        return tuple([SPELLINGS[word] for word in text.split()])
    except KeyError:
        with blaming(place=f"Line {line}"):
            return tuple([read_card(word) for word in _words(text)])


def _stock(text: str, line: int) -> tuple[Card | None, ...]:
    if UNSEEN not in text and text.strip() != "-":
        return _cards(text, line)
    words = [word for word in _words(text) if word != "-"]
    return tuple([None if word == UNSEEN else _cards(word, line)[0] for word in words])


def _is_remark(line: str) -> bool:
    """A title, a rule or a comment: text that is not a pile of cards, even one with a typo."""
    words = _words(line)
    if not words or words[0].startswith(("#", "{")):
        return bool(words) and words[0].startswith("#")
    if len(words) == 1:
        return words[0].rstrip(".").isdecimal() or (len(words[0]) > 3 and not look_up_card(words[0]))
    others = [word for word in words if not look_up_card(word)]
    return 2 * len(others) >= len(words) and max(map(len, others)) > 2


def read_board(text: str, first_line: int = 1) -> Position:
    lines = list(enumerate(text.removesuffix("\n").split("\n"), first_line))
    headers: dict[str, tuple[str, int]] = {}
    body: list[tuple[int, str]] = []
    for number, line in lines:
        header = HEADER.match(line) if ":" in line else None
        if not header:
            body.append((number, line))
            continue
        if _header_kind(header) in headers:
            raise InputError("invalid_board", f"Line {number} starts a second board. Use a batch for several.")
        for earlier, stray in body:
            # A lone number is a title above the first header, but a wrapped stock card below it.
            if _words(stray) and (not _is_remark(stray) or (headers and look_up_card(stray))):
                raise InputError("invalid_board", f"Line {earlier} has cards above a header. A board is {_FORM}.")
        headers[_header_kind(header)] = header[2], number
        body = []

    stock = _stock(*headers["stock"]) if "stock" in headers else ()
    if "waste" not in headers:
        check_shape([words for _, line in body if (words := _words(line)) and look_up_card(words[0])], 0)
        cause = 'There is no "Foundations:" line' if text.strip() else "The text is empty"
        raise InputError("invalid_board", f"{cause}. A board is {_FORM}; or JSON or XML with nothing around it.")
    columns = _read_columns(body, len(stock))
    top, line_number = headers["waste"]
    waste = () if _words(top) == ["-"] else _cards(top, line_number)
    if len(waste) > 1:
        raise InputError("invalid_board", f"Line {line_number} has {len(waste)} cards. Give the top one alone.")
    if len({not card.suit for card in chain(stock, waste, *columns) if card}) > 1:
        bare = next(card for card in chain(stock, waste, *columns) if card and not card.suit)
        raise InputError(
            "invalid_board", f"{bare} has no suit, and other cards do. A count or a title is not part of a board."
        )
    try:
        return Position(columns, waste, stock)
    except InputError as error:
        error.detail = _locate(error, lines) + error.detail
        raise


def _read_columns(body: list[tuple[int, str]], stock: int) -> tuple[tuple[Card, ...], ...]:
    body = [(number, line) for number, line in body if not line.lstrip().startswith(("#", "[END BOARD]"))]
    while len(body) > COLUMNS and _ends_board(body):
        body.pop()
    lines = [(number, line, _cards(line, number)) for number, line in body]
    marked = [cards for _, line, cards in lines if cards or ":" in line]
    if len(marked) < COLUMNS:
        columns = [cards for _, _, cards in lines[:COLUMNS]]
        if any(cards for _, _, cards in lines[COLUMNS:]):
            check_shape(marked, stock)
            raise InputError(
                "invalid_board",
                f"Line {next(number for number, _, cards in lines[COLUMNS:] if cards)} comes after the seventh "
                'column, as each blank line is an empty column. Remove the others, or mark an empty one ":".',
            )
    else:  # every column is there, so blank lines mean nothing
        columns = marked
    try:
        check_shape(marked if len(marked) == DEPTH and all(len(c) == COLUMNS for c in marked) else columns, stock)
    except InputError as error:
        if error.code == "column_too_tall":
            error.detail = f"Line {max(lines, key=lambda line: len(line[2]))[0]}: {error.detail}"
        raise
    untouched = stock >= MAX_STOCK - 1 and all(len(column) == DEPTH for column in columns)
    if len(columns) < COLUMNS and (untouched or not columns):
        raise InputError(
            "invalid_board",
            f'The board stops after {len(columns)} of its seven columns. If the rest are empty, mark each ":".',
        )
    return tuple(columns)


def _ends_board(body: list[tuple[int, str]]) -> bool:
    """Whether the last line is only a gap or a remark. Among ranks alone, a lone number may be a column."""
    line = body[-1][1]
    if look_up_card(line) and sum(bool(_words(other)) for _, other in body) <= COLUMNS:
        return False
    return ":" not in line.lstrip()[:1] and (not _words(line) or _is_remark(line))


def check_whole(position: Position) -> None:
    """Before the first draw, the cards that are gone must be one run. If not, the text has lost some."""
    if len(position.stock) != MAX_STOCK - 1 or not position.waste or position.cards_left == COLUMNS * DEPTH:
        return
    gone = Counter(card.rank for card in DECK)
    gone -= Counter(card.rank for card in chain(position.stock, position.waste, *position.columns) if card)
    if gone.total() > DEPTH:
        return
    runs = ((position.waste[-1].rank, *order) for order in permutations(gone.elements()))
    if not any(all(abs(a - b) in (1, KING - ACE) for a, b in pairwise(run)) for run in runs):
        missing = " ".join(str(Card(rank)) for rank in gone.elements())
        raise InputError(
            "invalid_board",
            f"Nothing has been drawn, yet cards are missing that cannot have been played (ranks {missing}). "
            "Is the board cut short?",
        )


def _locate(error: InputError, lines: list[tuple[int, str]]) -> str:
    """The lines that hold a duplicate card."""
    card = look_up_card(error.detail.split()[0]) if error.code == "duplicate_card" else None
    numbers = [str(n) for n, line in lines if card and card in map(look_up_card, _words(line.split(":")[-1]))]
    return f"Line {' and line '.join(numbers)}: " if numbers else ""


def split_boards(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The first line number and the text of each board. A new header starts a new board."""
    board: list[str] = []
    kinds: set[str] = set()
    start, has_columns = 1, False
    for number, line in enumerate(lines, 1):
        header = HEADER.match(line) if ":" in line else None
        if header:
            if (has_columns and "waste" in kinds) or _header_kind(header) in kinds:
                yield start, "\n".join(board) + "\n"
                board, kinds = [], set()
            if not kinds and all(_is_remark(above) or not _words(above) for above in board):
                board, start = [], number
            kinds.add(_header_kind(header))
            has_columns = False
        elif not has_columns:
            has_columns = bool(_words(line))
        if len(board) < _MOST_LINES or (line.strip() and len(board) < 2 * _MOST_LINES):
            board.append(line)
    if board:
        yield start, "\n".join(board) + "\n"


def write_board(position: Position) -> str:
    """Of the waste, the format holds only the top card."""
    lines = [
        " ".join(["Talon:", *(str(card or UNSEEN) for card in position.stock)]),
        f"Foundations: {position.waste[-1] if position.waste else '-'}",
        *(" ".join(map(str, column)) for column in position.columns),
    ]
    return "\n".join(lines) + "\n"
