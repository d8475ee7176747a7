"""What a player has told of a game in another app: the cards seen so far, and the moves that stand."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from caddie.solver import Card, Game, IllegalMoveError, Move, Position, Rules
from caddie.solver.game.cards import FACE_DOWN
from caddie.solver.game.state import GameState


class Spot(NamedTuple):
    """Where a card lay at the start."""

    pile: Literal["table", "waste", "stock"]
    number: int  # a slot, or a place in the pile


@dataclass(frozen=True)
class Notes:
    rules: Rules
    cards: dict[Spot, Card]  # FACE_DOWN for each that is unknown
    moves: tuple[Move, ...] = ()  # They name no cards, so that a card can be corrected.

    @classmethod
    def blank(cls, rules: Rules) -> "Notes":
        spots = [Spot("table", slot) for slot in range(rules.table.slots)]
        spots += [Spot("waste", 0)] if rules.opening == "turned" else []
        spots += [Spot("stock", place) for place in range(rules.stock_size)]
        return cls(rules, dict.fromkeys(spots, FACE_DOWN))

    @classmethod
    def of(cls, game: Game) -> "Notes":
        start = game.with_named_cards().start
        cards = {Spot("table", slot): card for slot, card in enumerate(start.by_slot) if card}
        cards |= {Spot("waste", place): card for place, card in enumerate(start.waste)}
        cards |= {Spot("stock", place): card or FACE_DOWN for place, card in enumerate(start.stock)}
        return cls(game.rules, cards).after(0, game.moves)

    @property
    def known(self) -> dict[Spot, Card]:
        return {spot: card for spot, card in self.cards.items() if card != FACE_DOWN}

    def after(self, undo: int, moves: tuple[Move, ...]) -> "Notes":
        unnamed = tuple(replace(move, card=None) for move in moves)
        return replace(self, moves=self.moves[: len(self.moves) - undo] + unnamed)

    def with_card(self, spot: Spot, card: Card) -> "Notes":
        """Refuses a card of which the pack has no more."""
        notes, layout = replace(self, cards=self.cards | {spot: card}), self.rules.table
        Position.of_piles(layout, [()] * (layout.columns or layout.slots), list(notes.known.values()), ())
        return notes

    def _slots_by_pile(self) -> list[list[int]]:
        layout = self.rules.table
        piles = layout.columns or layout.slots
        return [
            [slot for slot in range(pile, layout.slots, piles) if Spot("table", slot) in self.cards]
            for pile in range(piles)
        ]

    def missing(self) -> list[Spot]:
        """The unknown cards that the player can see, or has seen."""
        layout, piles = self.rules.table, self._slots_by_pile()
        for move in self.moves:
            if move.place is not None:
                piles[move.place].pop()
        left, drawn = set().union(*piles), sum(move.action == "draw" for move in self.moves)
        hidden = {Spot("table", slot) for slot in layout.face_down if left.intersection(layout.above[slot])}
        hidden |= {spot for spot in self.cards if spot.pile == "stock" and spot.number >= drawn}
        return [spot for spot, card in self.cards.items() if card == FACE_DOWN and spot not in hidden]

    def game(self) -> Game:
        """No card may be missing. It ends before the first move that a correction has made illegal."""
        piles = [[self.cards[Spot("table", slot)] for slot in slots] for slots in self._slots_by_pile()]
        waste = [card for spot, card in self.cards.items() if spot.pile == "waste"]
        stock = [self.known.get(spot) for spot in self.cards if spot.pile == "stock"]
        start, made = Position.of_piles(self.rules.table, piles, waste, stock), []
        table = GameState(start, self.rules)
        for move in self.moves:
            try:
                made.append(table.make(move))
            except IllegalMoveError:
                break
        return Game(start, self.rules, made)
