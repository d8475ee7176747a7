"""What a player has told of a game in another app: the cards seen so far, and the moves that stand."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from caddie.solver import Card, Game, InputError, Move, Position, Rules
from caddie.solver.errors import count
from caddie.solver.formats.cards import read_card
from caddie.solver.formats.counter_json import read_counters
from caddie.solver.formats.moves import read_moves
from caddie.solver.game.cards import FACE_DOWN, RANKLESS
from caddie.solver.game.counters import Counters
from caddie.solver.game.position import unchecked_position
from caddie.solver.game.rules import DEFAULT_RULES, override_rules
from caddie.solver.game.state import GameState, Table
from caddie.solver.game.tracing import drawn_places, never_uncovered, table_after

_NO_CARDS = {str(card): card for card in (FACE_DOWN, RANKLESS)}


class Spot(NamedTuple):
    """Where a card lay at the start."""

    pile: Literal["table", "waste", "stock", "spare"]
    number: int  # a slot, or a place in the pile


class Steps(NamedTuple):
    """What a player has been told to do, and may not have done yet."""

    undo: int = 0
    moves: tuple[Move, ...] = ()

    def beginnings(self) -> list["Steps"]:
        """None of them, the first, the first two and so on. The undos are one step, and so are draws in a row."""
        draws = [move.action == "draw" for move in self.moves]
        ends = [end for end in range(1, len(draws) + 1) if draws[end - 1 : end + 1] != [True, True]]
        return [NO_STEPS, *(Steps(self.undo, self.moves[:end]) for end in [0] * bool(self.undo) + ends)]


NO_STEPS = Steps()


@dataclass(frozen=True)
class Notes:
    rules: Rules
    cards: dict[Spot, Card]  # FACE_DOWN for each that is unknown
    counters: Counters  # at the start
    moves: tuple[Move, ...] = ()  # They name only held cards, so that any other can be corrected.

    @classmethod
    def blank(cls, rules: Rules) -> "Notes":
        spots = [Spot("table", slot) for slot in range(rules.table.slots)]
        spots += [Spot("waste", 0)] if rules.opening == "turned" else []
        spots += [Spot("stock", place) for place in range(rules.stock_size)]
        counters = Counters.at_start(rules.table, range(rules.table.slots), turned=rules.opening == "turned")
        spots += [Spot("spare", place) for place in range(len(counters.spare))]
        rankless = {Spot("table", slot): RANKLESS for slot in rules.table.rankless}
        return cls(rules, dict.fromkeys(spots, FACE_DOWN) | rankless, counters)

    @classmethod
    def of(cls, game: Game) -> "Notes":
        start = game.with_named_cards().start
        cards = {Spot("table", slot): card for slot, card in enumerate(start.by_slot) if card}
        cards |= {Spot("waste", place): card for place, card in enumerate(start.waste)}
        cards |= {Spot("stock", place): card or FACE_DOWN for place, card in enumerate(start.stock)}
        cards |= {Spot("spare", place): card or FACE_DOWN for place, card in enumerate(start.counters.spare)}
        return cls(game.rules, cards, start.counters).after(0, game.moves)

    @classmethod
    def from_json(cls, kept: dict[str, Any]) -> "Notes":
        """Cards that show may be missing, so this is not a position's JSON."""
        rules = override_rules(DEFAULT_RULES, **kept["rules"])
        cards = {
            Spot(pile, int(number)): _NO_CARDS.get(card) or read_card(card) for pile, number, card in kept["cards"]
        }
        counters = read_counters(kept["counters"], rules.table, turned=rules.opening == "turned")
        notes = cls(rules, cards, counters, read_moves(kept["moves"], rules.table))
        return notes.after(notes.moves_ruled_out(), ())

    def to_json(self) -> dict[str, Any]:
        return {
            "rules": self.rules.to_json(),
            "cards": [[*spot, str(card)] for spot, card in self.cards.items()],
            "counters": self.counters.to_json(self.rules.table),
            "moves": [move.to_json() for move in self.moves],
        }

    @property
    def is_whole(self) -> bool:
        """Whether the table had all of its cards at the start."""
        return sum(spot.pile == "table" for spot in self.cards) == self.rules.table.slots

    @property
    def has_start(self) -> bool:
        """Whether the cards that showed at the start have all been given."""
        return not replace(self, moves=()).missing()

    @property
    def stock_size(self) -> int:
        """At the start."""
        return sum(spot.pile == "stock" for spot in self.cards)

    @property
    def stock_left(self) -> int:
        """After the moves."""
        return len(table_after(self.start(), self.moves).stock)

    @property
    def known(self) -> dict[Spot, Card]:
        return {spot: card for spot, card in self.cards.items() if card not in (FACE_DOWN, RANKLESS)}

    def after(self, undo: int, moves: tuple[Move, ...]) -> "Notes":
        unnamed = tuple(move if move.action == "hand" else replace(move, card=None) for move in moves)
        return replace(self, moves=self.moves[: len(self.moves) - undo] + unnamed)

    def with_card(self, spot: Spot, card: Card) -> "Notes":
        """Refuses a card of which the pack has no more."""
        notes, layout = replace(self, cards=self.cards | {spot: card}), self.rules.table
        Position.of_piles(layout, [()] * (layout.columns or layout.slots), list(notes.known.values()), ())
        return notes

    def without(self, spot: Spot) -> "Notes":
        """That card was gone from the table at the start, and so were all that covered it."""
        layout = self.rules.table
        if spot.pile != "table" or self.moves:
            raise InputError("invalid_card", "Only a card of the table can be gone, and only before the first move.")
        if layout.has_special_moves:
            raise InputError("invalid_card", "To join a level with special cards, give its position and --along.")
        if spot in self.known:
            raise InputError("invalid_card", f"That card cannot be gone while {self.cards[spot]} lies on it.")
        notes = replace(self, cards={each: card for each, card in self.cards.items() if each != spot})
        for cover in layout.above[spot.number]:
            notes = notes.without(Spot("table", cover)) if Spot("table", cover) in notes.cards else notes
        return notes

    def with_stock_size(self, size: int) -> "Notes":
        """That of the start. Unseen cards are added at its end, or taken from there."""
        rules, known = self.rules, self.known
        if size < (seen := max((spot.number + 1 for spot in known if spot.pile == "stock"), default=0)):
            raise InputError("invalid_option", f"That is too few, as you have seen {count(seen, 'card')} of the stock.")
        most = rules.table.rest_of_pack(turned=rules.opening == "turned") - sum(spot.pile == "spare" for spot in known)
        if size > max(most, rules.stock_size):
            detail = f"The stock would have started with {size}, and this game's pack leaves {most} at most."
            raise InputError("stock_too_large", detail)
        if size > rules.stock_size:
            rules = override_rules(rules, layout=replace(rules.layout or rules.table, stock=size))
        stock = {Spot("stock", place): known.get(Spot("stock", place), FACE_DOWN) for place in range(size)}
        others = {spot: card for spot, card in self.cards.items() if spot.pile != "stock"}
        return replace(self, rules=rules, cards=others | stock)

    def start(self) -> Position:
        """It is not checked, as cards that show may still be missing."""
        layout, known = self.rules.table, self.known
        slots = tuple(self.cards.get(Spot("table", slot)) for slot in range(layout.slots))
        columns = tuple(tuple(filter(None, slots[column :: layout.columns])) for column in range(layout.columns))
        waste = tuple(card for spot, card in self.cards.items() if spot.pile == "waste")
        stock, spare = (
            tuple(known.get(spot) for spot in self.cards if spot.pile == pile) for pile in ("stock", "spare")
        )
        counters = self.counters._replace(spare=spare)
        return unchecked_position(columns, waste, stock, () if columns else slots, layout, counters)

    def missing(self) -> list[Spot]:
        """The unknown cards that the player can see, or has seen."""
        start = self.start()
        reserve = [spot for pile in ("stock", "spare") for spot in self.cards if spot.pile == pile]
        hidden = {Spot("table", slot) for slot in never_uncovered(start, self.moves)}
        hidden |= set(reserve) - {reserve[place] for place in drawn_places(start, self.moves)}
        return [spot for spot, card in self.cards.items() if card == FACE_DOWN and spot not in hidden]

    def moves_ruled_out(self) -> int:
        """How many of the last moves a correction has made illegal."""
        table = GameState(self.start(), self.rules)
        with suppress(InputError):  # A move that needs a missing card cannot be judged yet.
            if table.make_while_legal(self.moves):
                return len(self.moves) - len(table.moves)
        return 0

    def way_from(self, later: "Notes") -> tuple[int, list[Move]]:
        """The undos and the moves that lead from where those notes stand to where these do."""
        kept = max(kept for kept in range(len(self.moves) + 1) if self.moves[:kept] == later.moves[:kept])
        table, moves = Table(self.start()), []
        for move in self.moves:
            card = move.card if move.place is None or move.action == "tap" else table.piles[move.place][-1]
            moves.append(replace(move, card=card))
            table.apply(move)
        return len(later.moves) - kept, moves[kept:]

    def game(self) -> Game:
        """No card may be missing."""
        return Game(replace(self.start()), self.rules, self.moves)
