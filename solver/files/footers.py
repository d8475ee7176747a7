"""Tells a row that sums up a sheet from a deal. Its figure is a number too, and would be solved."""

import re
from collections.abc import Callable

_TOTALS = {
    *("total", "totals", "subtotal", "sum", "count"),
    *("gesamt", "summe", "anzahl", "totaal", "totale", "somme", "suma", "итого", "всего", "合計", "合计", "总计"),
}
_BESIDE_TOTALS = {"grand", "sub", "of", "all", "deal", "deals", "games", "row", "rows", "number", "général"}
_STATISTICS = {"average", "avg", "mean", "median", "min", "max", "minimum", "maximum"}
_COUNTED = {"deals", "rows", "games"}
_TELLING = re.compile(rf"\b(?:{'|'.join(sorted(_TOTALS | _STATISTICS | _COUNTED))})\b")
_MOST_DIGITS = 40


class Footers:
    """A label that can only mean a total is enough. Any other sign also needs a figure that fits the deals above."""

    def __init__(self) -> None:
        self._count = self._labelled = self._sum = self._highest = 0
        self._lowest = float("inf")

    def is_one(self, label: str, notes: str, figure: str, is_last: Callable[[], bool]) -> bool:
        """A row that is not one counts towards the next."""
        stands_out = not label and self._labelled == self._count
        if (stands_out or _TELLING.search(f"{label} {notes}".lower())) and self._fits(label, notes, figure, is_last):
            return True
        number = int(figure) if figure.isdecimal() and len(figure) <= _MOST_DIGITS else 0
        self._count += 1
        self._labelled += bool(label)
        self._sum += number
        self._lowest, self._highest = min(self._lowest, number), max(self._highest, number)
        return False

    def _fits(self, label: str, notes: str, figure: str, is_last: Callable[[], bool]) -> bool:
        words, all_words = (set(re.findall(r"[^\W\d]+", text.lower())) for text in (label, f"{label} {notes}"))
        if words & _TOTALS and words <= _TOTALS | _BESIDE_TOTALS:
            return True
        digits = re.sub(r"[.,]0++$|\D", "", figure)
        if self._count < 2 or not 0 < len(digits) <= _MOST_DIGITS:
            return False
        if int(digits) in (self._sum, self._count):
            is_hinted = bool(all_words & _COUNTED) or (not all_words and self._labelled == self._count)
            if all_words & _TOTALS or (is_hinted and is_last()):
                return True
        mean = self._sum // self._count
        return bool(words) and words <= _STATISTICS and int(digits) in (self._lowest, self._highest, mean, mean + 1)
