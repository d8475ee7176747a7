"""A sentence for each move, from what the player can see."""

from collections.abc import Sequence

from ..engines.view import Run, unseen_cards
from ..game.cards import FACE_DOWN, Card
from ..game.position import Move, Position
from ..game.rules import Rules
from ..game.state import GameState, fitting_pairs


def explain_moves(position: Position, rules: Rules, moves: Sequence[Move], runs: Sequence[Run]) -> list[str]:
    """`runs` has one for each of the moves that is a play."""
    seen, next_runs = position.as_seen() if rules.table.face_down else position, iter(runs)
    return [
        _explain_draw(seen, rules) if move.place is None else _explain_play(seen, rules, move, next(next_runs))
        for move in moves
    ]


def _explain_play(position: Position, rules: Rules, move: Move, run: Run) -> str:
    table = GameState(position, rules)
    before = table.exposed()
    table.make(move)
    if not table.cards_left:
        return "Clears the table."
    if run.cards == position.cards_left:
        return f"Starts a run of {run.cards} cards that clears the table."
    uncovered = [card for place, card in table.exposed().items() if place == move.place or place not in before]
    effect = _effect(uncovered, rules)
    if run.cards == 1:
        return f"Plays one card and {effect}."
    is_sure = run.is_longest and not any(FACE_DOWN in pile for pile in table.piles)
    return f"Starts a run of {'up to' if is_sure else 'at least'} {run.cards} cards and {effect}."


def _effect(uncovered: list[Card], rules: Rules) -> str:
    names = [str(card) for card in uncovered if card != FACE_DOWN]
    if hidden := len(uncovered) - len(names):
        names.append("a face-down card" if hidden == 1 else f"{hidden} face-down cards")
    if names:
        return f"uncovers {' and '.join(names)}"
    return "empties its column" if rules.table.columns else "uncovers nothing"


def _explain_draw(position: Position, rules: Rules) -> str:
    table, unseen, pairs = GameState(position, rules), unseen_cards(position), fitting_pairs(rules)
    exposed = {card.rank for card in table.exposed().values()}
    openers = [top for top in unseen if any((rank, top) in pairs for rank in exposed)]
    odds = f"{sum(unseen[rank] for rank in openers)} of {sum(unseen.values())} unseen cards"
    plays = [str(move.card) for move in table.plays()]
    if not plays:
        return f"No card fits; {odds} would start a run."
    return (
        f"Keeps {' and '.join(plays) if len(plays) < 3 else f'{len(plays)} cards'} for later; {odds} would start a run."
    )
