"""The rules, move by move. Every solution is replayed here, so nothing here may use a kernel."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from ..errors import IllegalMoveError, InputError, blaming, wrong_type
from .cards import Card
from .position import DRAW, Move, Position
from .rules import DEFAULT_RULES, Rules, as_rules

GameStatus = Literal["playing", "won", "over"]


def stock_order_required(purpose: str) -> InputError:
    return InputError("stock_order_required", f"The stock is face down, and {purpose}.", "position")


def _illegal(reason: str) -> IllegalMoveError:
    return IllegalMoveError("illegal_move", reason)


class Table:
    """A game in play."""

    def __init__(self, position: Position, rules: Rules) -> None:
        self.rules = rules
        self.columns = [list(column) for column in position.columns]
        self.waste = list(position.waste)
        self.stock = list(position.stock)

    def position(self) -> Position:
        return Position(tuple(map(tuple, self.columns)), tuple(self.waste), tuple(self.stock))

    @property
    def cards_left(self) -> int:
        return sum(map(len, self.columns))

    def status(self) -> GameStatus:
        if not self.cards_left:
            return "won"
        return "playing" if self.legal_moves() else "over"

    def plays(self) -> list[Move]:
        return [
            Move("play", index, column[-1])
            for index, column in enumerate(self.columns)
            if column and self._fits(column[-1])
        ]

    def legal_moves(self) -> list[Move]:
        plays = self.plays()
        may_draw = self.stock and self.cards_left and not (plays and self.rules.when_stuck)
        return [*plays, DRAW] if may_draw else plays

    def make(self, move: Move) -> Move:
        """Makes a move and returns it in full. An illegal one changes nothing."""
        if not any(self.columns):
            raise _illegal("The table is already clear.")
        return self._draw(move.card) if move.action == "draw" else self._play(move)

    def make_all(self, moves: Iterable[Move]) -> tuple[Move, ...]:
        made = []
        for index, move in enumerate(moves):
            if not isinstance(move, Move):
                raise wrong_type("A move", move, "a Move (read_game reads text)")
            with blaming(place=f"Move {index} (from 0)"):
                made.append(self.make(move))
        return tuple(made)

    def _fits(self, card: Card) -> bool:
        return self.rules.fits(card.rank, self.waste[-1].rank if self.waste else None)

    def _play(self, move: Move) -> Move:
        index = self._find_column(move.card) if move.column is None else move.column
        if not 0 <= index < len(self.columns):
            raise _illegal(f"There is no column {index}: they count from 0 to {len(self.columns) - 1}.")
        if not self.columns[index]:
            raise _illegal(f"Column {index} is empty.")
        card = self.columns[index][-1]
        if move.card and not move.card.matches(card):
            raise _illegal(f"Column {index} shows {card}, not {move.card}.")
        if not self.waste and not self._fits(card):
            raise _illegal(f"{card} cannot open an empty waste: the first move is a draw.")
        if not self._fits(card):
            raise _illegal(f"{card} does not go on {self.waste[-1]} under {self.rules.name}.")
        self.waste.append(self.columns[index].pop())
        return Move("play", index, card)

    def _find_column(self, card: Card | None) -> int:
        exposed = {index: column[-1] for index, column in enumerate(self.columns) if column}
        found = [index for index in exposed if card and card.suit and exposed[index] == card]
        found = found or [index for index in exposed if card and exposed[index].matches(card)]
        if not found:
            raise _illegal(f"{card} is not exposed in any column.")
        if len(found) > 1:
            raise InputError(
                "ambiguous_move",
                f"{card} fits columns {' and '.join(map(str, found))}. Name the column or the suit.",
            )
        return found[0]

    def _draw(self, named: Card | None) -> Move:
        if not self.stock:
            raise _illegal("The stock is empty.")
        if self.rules.when_stuck and (plays := self.plays()):
            raise _illegal(f"{plays[0].card} can be played, and under when-stuck that comes before a draw.")
        card = self.stock[0] or self._unseen(named)
        if named and not named.matches(card):
            raise _illegal(f"The next stock card is {card}, not {named}.")
        del self.stock[0]
        self.waste.append(card)
        return Move("draw", None, card)

    def _unseen(self, named: Card | None) -> Card:
        if named is None:
            raise stock_order_required('a draw must name its card, as in {"action": "draw", "card": "7H"}')
        try:
            Position(tuple(map(tuple, self.columns)), (*self.waste, named), tuple(self.stock[1:]))
        except InputError:
            raise _illegal(f"{named} cannot be drawn: it has been seen already.") from None
        return named


@dataclass(frozen=True, slots=True, init=False)
class Game:
    """A starting position, the rules and the moves made so far. `position` is where they lead."""

    start: Position
    rules: Rules
    moves: tuple[Move, ...]
    position: Position = field(init=False)

    def __init__(self, start: Position, rules: Rules | str = DEFAULT_RULES, moves: Iterable[Move] = ()) -> None:
        if not isinstance(start, Position):
            raise wrong_type("start", start, "a Position")
        rules, position, made = as_rules(rules), start, tuple(moves)
        if not start.waste and rules.opening == "turned" and start.cards_left:
            raise InputError(
                "empty_waste",
                "The waste is empty. Give its top card, or set opening to draw-first (the first move is "
                "a draw) or free (any exposed card may open).",
                "opening",
            )
        if made:
            table = Table(start, rules)
            with blaming("moves"):
                made = table.make_all(made)
            position = table.position()
        for name, value in ("start", start), ("rules", rules), ("moves", made), ("position", position):
            object.__setattr__(self, name, value)

    def legal_moves(self) -> list[Move]:
        return Table(self.position, self.rules).legal_moves()

    def after(self, *moves: Move) -> "Game":
        return Game(self.start, self.rules, self.moves + moves)


def require_game(game: object) -> None:
    if not isinstance(game, Game):
        raise wrong_type("game", game, "a Game, from read_game(...) or Game(position, rules)")
