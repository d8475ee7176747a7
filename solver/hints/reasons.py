"""A sentence for each move, from what the player can see."""

from ..engines import records, scoring
from ..engines.any_layout import solver
from ..engines.view import unseen_cards
from ..game.cards import FACE_DOWN, Card
from ..game.position import Move, Position
from ..game.rules import Rules
from ..game.state import GameState

_RUN_STATES = 2000  # past these, a run is told as "at least" so long


def explain(position: Position, rules: Rules, move: Move) -> str:
    seen = position.as_seen()
    if move.place is None:
        return _explain_draw(seen, rules)
    table = GameState(seen, rules)
    before = table.exposed()
    table.make(move)
    if not table.cards_left:
        return "Clears the table."
    uncovered = [card for place, card in table.exposed().items() if place == move.place or place not in before]
    run, is_longest = _longest_run(table)
    if run == position.cards_left:
        return f"Starts a run of {run} cards that clears the table."
    effect = _effect(uncovered, rules)
    if run == 1:
        return f"Plays one card and {effect}."
    is_sure = is_longest and not any(FACE_DOWN in pile for pile in table.piles)
    return f"Starts a run of {'up to' if is_sure else 'at least'} {run} cards and {effect}."


def _effect(uncovered: list[Card], rules: Rules) -> str:
    names = [str(card) for card in uncovered if card != FACE_DOWN]
    if hidden := len(uncovered) - len(names):
        names.append("a face-down card" if hidden == 1 else f"{hidden} face-down cards")
    if names:
        return f"uncovers {' and '.join(names)}"
    return "empties its column" if rules.table.columns else "uncovers nothing"


def _longest_run(table: GameState) -> tuple[int, bool]:
    """With the card just played, among known cards. With no stock, the best result is the end of the longest run."""
    frame, hidden = records.frame_of(table.layout), 0
    if table.layout.face_down:
        # What lies under an unknown card is out of reach, so both are taken off the table.
        cards, above = table.position().by_slot, table.layout.above
        unknown = {slot for slot, card in enumerate(cards) if card == FACE_DOWN}
        while more := {slot for slot, card in enumerate(cards) if card and unknown.intersection(above[slot])} - unknown:
            unknown |= more
        hidden = sum(1 << frame.places[slot] for slot in unknown)
    ranks = records.visible_record(table.position(), table.rules)
    record = bytes(0 if hidden >> place & 1 else rank for place, rank in enumerate(ranks)).ljust(frame.size, b"\0")
    known = table.cards_left - hidden.bit_count()
    if frame.is_tuned and not hidden:
        return 1 + known - max(scoring.best_scores(record, table.rules)[0], 0), True
    searcher = solver.Solver(frame, table.rules)
    return 1 + known - searcher.best_found(record, 0, _RUN_STATES), searcher.work_left >= 0


def _explain_draw(position: Position, rules: Rules) -> str:
    table, unseen = GameState(position, rules), unseen_cards(position)
    exposed = {card.rank for card in table.exposed().values()}
    openers = [top for top in unseen if any(rules.fits(rank, top) for rank in exposed)]
    odds = f"{sum(unseen[rank] for rank in openers)} of {sum(unseen.values())} unseen cards"
    plays = [str(move.card) for move in table.plays()]
    if not plays:
        return f"No card fits; {odds} would start a run."
    return (
        f"Keeps {' and '.join(plays) if len(plays) < 3 else f'{len(plays)} cards'} for later; {odds} would start a run."
    )
