"""Many games of one deal by one player, added up."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import compress
from operator import add
from typing import NamedTuple

from ..errors import InputError
from ..game.cards import FACE_DOWN
from ..game.position import Position
from ..game.rules import Rules
from ..game.scoring import Earned, Scoring
from .allowance import Allowance
from .engine import engine_for
from .knowledge import Knowledge
from .records import ranks_of, to_record, unpack_scores
from .styles import Player, crowd_of

DEFAULT_CLOSE = 2

_GAMES_AT_ONCE = 4096
_SURELY_OVER = 1.1
_IS_WIN = bytes([score <= 0 for score in unpack_scores(bytes(range(256)))])


class Ends(NamedTuple):
    """How many games ended in each way that a designer tunes by. Each is named for its share of all games."""

    win_rate: int = 0
    close_win_rate: int = 0
    near_miss_rate: int = 0


RATES = Ends._fields


class ByStock(NamedTuple):
    """What it takes to count the ends with each shorter stock too."""

    close: int
    spares: list[bytes] | None  # from `spares_by_stock`


def ends_of(scores: Mapping[int, int], close: int) -> Ends:
    """From how many games had each score."""
    wins = sum(games for score, games in scores.items() if score <= 0)
    close_wins = sum(games for score, games in scores.items() if -close <= score <= 0)
    return Ends(wins, close_wins, sum(games for score, games in scores.items() if 0 < score <= close))


@dataclass(slots=True)
class Sample:
    """Game number n is always the same game, so a larger sample starts with the games of a smaller one."""

    cards: bytes | Knowledge  # Each game deals the unknown ones afresh.
    rules: Rules
    player: Player
    scoring: Scoring | None = None
    earned: Earned | None = None  # before these cards, if they are not the start
    by_stock: ByStock | None = None
    first: int = 0  # the number of its first game
    games: int = field(default=0, init=False)
    scores: Counter[int] = field(default_factory=Counter, init=False)
    points: Counter[int] = field(default_factory=Counter, init=False)
    winning_points: Counter[int] = field(default_factory=Counter, init=False)
    shorter: list[tuple[int, ...]] = field(default_factory=list, init=False)  # the Ends, by the size of the stock

    @property
    def wins(self) -> int:
        return ends_of(self.scores, DEFAULT_CLOSE).win_rate

    @property
    def win_rate(self) -> float:
        return self.wins / self.games

    def play_up_to(self, games: int, allowance: Allowance) -> "Sample":
        table, crowd = engine_for(self.rules).table_for(self.cards, self.scoring, self.earned), crowd_of(self.player)
        while (count := min(games - self.games, _GAMES_AT_ONCE)) > 0:
            spent, first = allowance.spent, self.first + self.games
            self._add(*table.play(crowd, range(first, first + count), self.by_stock, allowance))
            # What cannot finish is refused now, and not after all the work that is allowed.
            if (allowance.spent - spent) / count * (games - self.games) > _SURELY_OVER * (
                allowance.work - allowance.spent
            ):
                raise allowance.exceeded("work", f" Ask for fewer games than {games:,}.")
        return self

    def _add(self, scores: bytearray, points: bytearray, shorter: list[tuple[int, int, int]]) -> None:
        self.games += len(scores)
        self.scores.update(unpack_scores(scores))
        if self.scoring:
            self.points.update(each := memoryview(points).cast("i"))
            self.winning_points.update(compress(each, scores.translate(_IS_WIN)))
        self.shorter = [tuple(map(add, *both)) for both in zip(self.shorter, shorter, strict=False)] or [*shorter]


def cards_to_play(position: Position, rules: Rules) -> bytes | Knowledge:
    """Its record, unless some card is not known."""
    if not (position.has_face_down_cards or None in position.stock or None in position.usable_spare):
        return to_record(position, rules)
    known = Knowledge.of(_with_fixed_cards(position, rules), rules)
    if known.is_complete:
        return known.record
    unknown, unseen = known.unknown_cards, sum(known.unseen)
    if unknown > unseen and not rules.table.is_endless:
        detail = f"{unknown} cards are not known, and the pack has only {unseen} left to deal. Give more `decks`."
        raise InputError("invalid_position", detail, "position")
    return known


def _with_fixed_cards(position: Position, rules: Rules) -> Position:
    """A card that the layout fixes is the same in every game, although a position may not show it."""
    layout, stock = position.layout, list(position.stock)
    if not layout.fixed:
        return position
    piles, drawn = list(map(list, position.piles)), rules.stock_size - len(stock)
    for slot, card in layout.fixed.slots:
        if position.by_slot[slot] == FACE_DOWN:
            piles[slot % len(piles)][slot // len(piles)] = card
    for place, card in () if drawn and layout.most_spare else layout.fixed.stock:  # Rewards hide how many were drawn.
        if 0 <= place - drawn < len(stock):
            stock[place - drawn] = stock[place - drawn] or card
    return Position.of_piles(layout, piles, position.waste, stock, position.counters)


def spares_by_stock(position: Position) -> list[bytes] | None:
    """A deal's spare cards are the pack's next ones. So with a shorter stock, they start with those that were cut."""
    layout = position.layout
    if not layout.has_special_moves:
        return None
    stock, spare = ranks_of(position.stock), ranks_of(position.usable_spare)
    fixed = dict(layout.fixed.stock if layout.fixed else ())
    cuts = (bytes(stock[at] for at in range(size, len(stock)) if at not in fixed) for size in range(len(stock)))
    return [(cut + spare)[: layout.most_spare] for cut in cuts]
