"""The board that the commands print above an answer, as the lines of board text."""

import re

from .board_lines import Kind, Line, classify, refusal
from .notices import Notices

_FOOT = re.compile(r"\s*+Waste: (\S++)\s++Stock: (\d\d?)\s++([a-z-]++)( on another layout)?, ([a-z-]++)\s*+")


def as_board_lines(lines: list[Line], notices: Notices) -> tuple[list[Line], bool]:
    """Any other board comes back as it is. Also whether the board was printed under a layout that it does not give."""
    index, foot = next(((i, found) for i, line in enumerate(lines) if (found := _FOOT.fullmatch(line.text))), (0, None))
    if not foot:
        return lines, False
    if second := next((line for line in lines[index + 1 :] if line.kind is Kind.WASTE), None):
        raise refusal(second, " belongs to a second board. Use a batch for several.")
    if any(line.text.strip() for line in lines[index + 1 :]):
        notices.add("The text below the printed board was passed over")
    facts = f"Waste: {foot[1]}", f"Stock: {foot[2]} cards", f"Rules: {foot[3]}", f"Draw rule: {foot[5]}"
    return [*_as_columns(lines[:index]), *(classify(lines[index].number, fact) for fact in facts)], bool(foot[4])


def _as_columns(lines: list[Line]) -> list[Line]:
    """Columns are printed side by side, each under its number. Slots bear their numbers, and are read as they are."""
    ruler = next((line for line in lines if line.words[:1] == ("0",)), None)
    if not ruler:
        return lines
    starts = [found.start() for found in re.finditer(r"\S+", ruler.text)]
    columns: list[list[str]] = [[] for _ in starts]
    for row, line in enumerate(line for line in lines[lines.index(ruler) + 1 :] if line.text.strip()):
        cards = list(re.finditer(r"\S+", line.text))
        for place, card in enumerate(cards):
            if len(cards) != len(starts):  # Only its distance from the margin tells a card's column.
                place = starts.index(card.start()) if card.start() in starts and "  " in ruler.text else -1
            if place < 0 or len(columns[place]) != row:
                fault = f": {card[0]} is not under a column's number. Paste the board with its spaces."
                raise refusal(line, fault, "transposed_board")
            columns[place].append(card[0])
    return [*lines[: lines.index(ruler)], *(Line(ruler.number, ":", Kind.COLUMN, tuple(each), ":") for each in columns)]
