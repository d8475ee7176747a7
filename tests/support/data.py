import io
import json
from pathlib import Path

from openpyxl import Workbook

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests/data"

BOARD_1 = """\
Talon: 8H 2C JH 7D 6D 8S 8D QS 6C 3D 8C TC 6S 9C 2H 6H
Foundations: TH
JD 5H KH AS 4H
2D KD 3H AH AC
9H KC 2S 3C 4D
JC 9S KS 4C 7S
5D 5S 9D 5C 3S
7H AD QD TS TD
7C QC JS QH 4S
"""

_TRIPEAKS_ROWS = ((1.5, 4.5, 7.5), (1, 2, 4, 5, 7, 8), [place + 0.5 for place in range(9)], range(10))
TRIPEAKS_CARDS = {
    "cards": [{"x": 100 * x, "y": 70 * row, "layer": row} for row, places in enumerate(_TRIPEAKS_ROWS) for x in places],
    "card_width": 100,
    "card_height": 140,
    "face_down": "covered",
}


def rows(name):
    return [json.loads(line) for line in (DATA / f"{name}.jsonl").read_text().splitlines()]


def request_of(row):
    return {name: row[name] for name in ("position", "rules", "draw_rule", "opening") if name in row}


def deals(count, first=1, **options):
    return {"range": {"first": str(first), "count": count}, **options}


def kpat_save(game, undone=()):
    """As KPat writes one: the deal in the first state, then a state for each move."""
    ranks = "ace two three four five six seven eight nine ten jack queen king".split()  # noqa: SIM905
    suits = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}

    def move(pile, position, cards):
        inner = "".join(f'<card suit="{suits[card.suit]}" rank="{ranks[card.rank - 1]}"/>' for card in cards)
        return f'<move pile="{pile}" position="{position}">{inner}</move>'

    start = game.start
    piles = {"talon": start.stock[::-1], "waste": start.waste} | {f"stack{i}": c for i, c in enumerate(start.columns)}
    states = ["".join(move(pile, 0, cards) for pile, cards in piles.items())]
    states += [move("waste", index, [card]) for index, card in enumerate([*game.position.waste[1:], *undone], 1)]
    current = {len(game.moves): ' current="true"'}
    body = "".join(f"<state{current.get(index, '')}>{state}</state>\n" for index, state in enumerate(states))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<kpat-game game-type="golf" deal-number="2">\n{body}</kpat-game>'


def workbook(*sheets, **named):
    book = Workbook(write_only=True)
    for name, sheet_rows in [*((None, each) for each in sheets), *named.items()]:
        sheet = book.create_sheet(name)
        for row in sheet_rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def file_id(content):
    """A workbook's first bytes hold the time, and parallel runs need each test's id to be the same in every process."""
    return "workbook" if isinstance(content, bytes) else repr(content[:20])
