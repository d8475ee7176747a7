"""Random small layouts, and plain solvers for them with their own idea of the rules."""

from functools import cache

from hypothesis import strategies as st

from caddie.solver import Game, Layout, Position, Rules
from caddie.solver.game.cards import DECK, JOKER
from caddie.solver.game.catalogue import DRAW_RULES, OPENINGS
from tests.support import reference


def plays(rules, ranks, top):
    for slot, rank in enumerate(ranks):
        is_free = rank is not None and all(ranks[cover] is None for cover in rules.table.above[slot])
        if is_free and ((top is not None and 14 in (rank, top)) or reference.fits(rules, rank, top)):
            yield slot, (*ranks[:slot], None, *ranks[slot + 1 :]), rank


def _cards(ranks):
    return len(ranks) - ranks.count(None)


def _start(position):
    return tuple(card and card.rank for card in position.by_slot), position.waste[-1].rank if position.waste else None


def brute_force(game):
    return reference.best_result(game, _start(game.position), plays, _cards)


def win_chances(game):
    """By column or slot, or None for the draw. A rank of 0 is face down."""
    rules, layout, seen = game.rules, game.rules.table, game.position.as_seen()
    unseen = [card.rank for card in (*DECK * layout.decks, *[JOKER] * layout.jokers)]
    for card in (*seen.by_slot, *seen.waste):
        if card and card.rank:
            unseen.remove(card.rank)

    def mean(unseen, then):
        return sum(then(rank, unseen[:i] + unseen[i + 1 :]) for i, rank in enumerate(unseen)) / len(unseen)

    def options(ranks, top, unseen, stock):
        found = {slot: value(rest, rank, unseen, stock) for slot, rest, rank in plays(rules, ranks, top)}
        if stock and _cards(ranks) and not (found and rules.when_stuck):
            found[None] = mean(unseen, lambda rank, rest: value(ranks, rank, rest, stock - 1))
        return found

    @cache
    def value(ranks, top, unseen, stock):
        for slot, rank in enumerate(ranks):
            if rank == 0 and all(ranks[cover] is None for cover in layout.above[slot]):
                return mean(unseen, lambda up, rest: value((*ranks[:slot], up, *ranks[slot + 1 :]), top, rest, stock))  # noqa: B023
        return max(options(ranks, top, unseen, stock).values(), default=float(not _cards(ranks)))

    found = options(*_start(seen), tuple(sorted(unseen)), len(seen.stock))
    return {slot and slot % (layout.columns or layout.slots): chance for slot, chance in found.items()}


def _layout(chooser, most_slots, stock):
    pack = {"decks": chooser.choice([1, 2]), "jokers": chooser.choice([0, 0, 0, 1, 4])}
    pack["stock"] = min(stock, 51 * pack["decks"] - most_slots)
    if chooser.random() < 0.5:
        columns = chooser.randint(1, min(most_slots, 10))
        table = {"columns": columns, "rows": chooser.randint(1, most_slots // columns)}
        slots = columns * table["rows"]
    else:
        slots = chooser.randint(1, most_slots)
        order = chooser.sample(range(slots), slots)
        later = {slot: order[place + 1 : place + 5] for place, slot in enumerate(order)}
        table = {"covered_by": [[each for each in later[slot] if chooser.random() < 0.4] for slot in range(slots)]}
    return Layout(**table, **pack, face_down=[slot for slot in range(slots) if chooser.random() < 0.3])


@st.composite
def games(draw, most_slots=14, stocks=(0, 0, 1, 3, 6, 12, 31, 32, 64), most_unseen=None):
    """Cards often come from a few neighbouring ranks, so that there are long runs to find."""
    chooser = draw(st.randoms(use_true_random=True))
    layout = _layout(chooser, most_slots, chooser.choice(stocks))
    name = chooser.choice(["golf-a", "golf-b", "golf-c", "golf-c"])
    rules = Rules(name, chooser.choice([*DRAW_RULES]), chooser.choice([*OPENINGS]), layout)
    lowest, spread = chooser.randint(1, 13), chooser.choice([2, 5, 100])
    pack = [*DECK * layout.decks, *[JOKER] * layout.jokers]
    pack.sort(key=lambda card: (card.rank - lowest) % 13 + spread * chooser.random())
    dealt, spare = pack[: layout.slots + layout.stock + 1], pack[layout.slots + layout.stock + 1 :]
    chooser.shuffle(dealt)
    width = layout.columns or layout.slots
    piles = [dealt[place : layout.slots : width] for place in range(width)]
    waste = dealt[-1:] if rules.opening == "turned" else []
    if most_unseen is not None:
        waste = spare[chooser.randint(0, most_unseen) :] + dealt[-1:]
    game = Game(Position.of_piles(rules.table, piles, waste, dealt[layout.slots : -1]), rules)
    for _ in range(chooser.choice([0, 0, 2])):
        game = game.after(*game.legal_moves()[:1])
    return game
