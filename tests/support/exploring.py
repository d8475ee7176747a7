"""Games with unknown cards, and a plain search of what their known cards allow, with its own idea of the rules."""

from collections import Counter
from functools import cache
from itertools import permutations

from hypothesis import strategies as st

from caddie.solver import Card, Game, Layout, Position, Rules
from caddie.solver.game.cards import DECK, FACE_DOWN, JOKER
from caddie.solver.game.moves import DRAW, play
from caddie.solver.game.state import count_points
from tests.support import any_layout

UNKNOWN = 0  # as a rank


def as_known(game, slots, stock):
    """The game with those slots and those places of the stock unknown."""
    start, layout = game.start, game.rules.table
    width = layout.columns or layout.slots
    piles = [
        [FACE_DOWN if place + height * width in slots else card for height, card in enumerate(pile)]
        for place, pile in enumerate(start.piles)
    ]
    cards = [None if place in stock else card for place, card in enumerate(start.stock)]
    return Game(Position.of_piles(layout, piles, start.waste, cards), game.rules, game.moves)


def unseen(game):
    """The slots and the places of the stock that the game's moves have not shown."""
    slots = {slot for slot, card in enumerate(game.position.as_seen().by_slot) if card == FACE_DOWN}
    return slots, set(range(len(game.start.stock) - len(game.position.stock), len(game.start.stock)))


@st.composite
def partly_known(draw, most_slots=8):
    """A whole game some moves in, and that game as its player might know it."""
    dealt, chooser = (
        draw(any_layout.games(most_slots, stocks=(0, 1, 2, 3, 5, 7))),
        draw(st.randoms(use_true_random=True)),
    )
    own, share = dealt.rules.table, chooser.choice([0.3, 1])
    hidden = [slot for slot in range(own.slots) if chooser.random() < share]
    layout = Layout(**own.to_json() | {"face_down": hidden})
    rules = Rules(dealt.rules.name, dealt.rules.draw_rule, dealt.rules.opening, layout)
    game = Game(Position.of_piles(rules.table, dealt.start.piles, dealt.start.waste, dealt.start.stock), rules)
    for _ in range(chooser.choice([0, 1, 2, 3, 5, 8, 14])):
        game = game.after(*chooser.sample(moves := game.legal_moves(), min(len(moves), 1)))
    shares = [chooser.choice([0, 0.4, 1, 1]) for _ in range(2)]
    slots, stock = (
        {each for each in group if chooser.random() < share} for group, share in zip(unseen(game), shares, strict=True)
    )
    return game, as_known(game, slots, stock)


@st.composite
def with_two_unknown(draw):
    """The start of a game in which one may draw at any time. Few cards are unseen, so some ranks are scarce."""
    dealt = draw(any_layout.games(7, stocks=(2, 3, 5), most_unseen=5))
    layout = Layout(**dealt.rules.table.to_json() | {"face_down": "covered"})
    rules = Rules(dealt.rules.name, "any-time", dealt.rules.opening, layout)
    game = Game(Position.of_piles(rules.table, dealt.start.piles, dealt.start.waste, dealt.start.stock), rules)
    slots, stock = unseen(game)
    slots = draw(st.permutations(sorted(slots)))[: draw(st.integers(0, 2))]
    return as_known(game, slots, draw(st.permutations(sorted(stock)))[: 2 - len(slots)])


def deals_that_fit(known):
    """One for each way to give ranks to the unknown cards."""
    start, layout = known.start, known.rules.table
    pack = Counter(card.rank for card in (*DECK * layout.decks, *[JOKER] * layout.jokers))
    cards = [*(card for pile in start.piles for card in pile), *start.waste, *start.stock]
    pack -= Counter(card.rank for card in cards if card)
    for ranks in set(permutations(pack.elements(), cards.count(None) + cards.count(FACE_DOWN))):
        guesses = map(Card, ranks)
        *piles, stock = (
            [next(guesses) if card in (None, FACE_DOWN) else card for card in pile]
            for pile in (*start.piles, start.stock)
        )
        yield Game(Position.of_piles(layout, piles, start.waste, stock), known.rules)


def sure_lines(game):
    """Every line from the start that is legal whatever the unknown cards are, with whether it has turned one up."""
    rules, layout, start = game.rules, game.rules.table, game.start
    stock, width = [card.rank if card else UNKNOWN for card in start.stock], layout.columns or layout.slots

    @cache
    def lines(ranks, top, drawn):
        shows = any(r == UNKNOWN and all(ranks[c] is None for c in layout.above[s]) for s, r in enumerate(ranks))
        found = [((), shows or UNKNOWN in stock[:drawn])]
        plays = [play for play in any_layout.plays(rules, ranks, top) if UNKNOWN not in (play[2], top)]
        for slot, rest, rank in plays:
            found += [((slot % width, *line), has_shown) for line, has_shown in lines(rest, rank, drawn)]
        may_have_to_play = rules.when_stuck and (plays or shows or top == UNKNOWN)
        if drawn < len(stock) and any(rank is not None for rank in ranks) and not may_have_to_play:
            found += [((None, *line), has_shown) for line, has_shown in lines(ranks, stock[drawn], drawn + 1)]
        return found

    ranks = tuple(card and card.rank for card in start.by_slot)
    return lines(ranks, start.waste[-1].rank if start.waste else None, 0)


def points_along(game, scoring, line):
    """Of a line of places, in a game whose cards are all known."""
    heights, moves = list(map(len, game.start.piles)), []
    for place in line:
        if place is not None:
            heights[place] -= 1
        moves.append(DRAW if place is None else play(game.rules.table, place, game.start.piles[place][heights[place]]))
    return count_points(scoring, game.start, moves).points
