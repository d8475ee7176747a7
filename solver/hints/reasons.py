"""A sentence for each move, from what the player can see."""

from collections import Counter
from dataclasses import replace

from ..engines.scoring import position_scores
from ..game.cards import DECK, SUITS
from ..game.position import Move, Position
from ..game.rules import Rules
from ..game.table import Table


def explain(position: Position, rules: Rules, move: Move) -> str:
    if move.column is None:
        return _explain_draw(position, rules)
    table = Table(replace(position, stock=()), rules)
    table.make(move)
    # With no stock, the best result is the end of the longest run.
    run = position.cards_left - max(position_scores([table.position()], rules)[0], 0)
    below = table.columns[move.column]
    effect = f"uncovers {below[-1]}" if below else "empties its column"
    if not table.cards_left:
        return "Clears the table."
    if run == position.cards_left:
        return f"Starts a run of {run} cards that clears the table."
    return f"Starts a run of up to {run} cards and {effect}." if run > 1 else f"Plays one card and {effect}."


def _explain_draw(position: Position, rules: Rules) -> str:
    seen = Counter(card.rank for pile in (*position.columns, position.waste) for card in pile)
    exposed = {column[-1].rank for column in position.columns if column}
    openers = {top for top in {card.rank for card in DECK} if any(rules.fits(rank, top) for rank in exposed)}
    odds = f"{sum(len(SUITS) - seen[rank] for rank in openers)} of {len(DECK) - seen.total()} unseen cards"
    plays = [str(move.card) for move in Table(position, rules).plays()]
    if not plays:
        return f"No card fits; {odds} would start a run."
    return (
        f"Keeps {' and '.join(plays) if len(plays) < 3 else f'{len(plays)} cards'} for later; {odds} would start a run."
    )
