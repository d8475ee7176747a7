"""Leads a player who can undo through a game whose cards are only partly known."""

from dataclasses import dataclass, field

from ..engines.allowance import Allowance
from ..engines.exploring.aims import CLEAR_TABLE, Aim, Mark
from ..engines.exploring.leading import Guide, Status
from ..engines.exploring.replaying import checked_moves
from ..engines.knowledge import Knowledge
from ..errors import InputError, count, read_count
from ..formats.scorings import check_run, read_earned, read_scoring
from ..game.games import Game, require_game
from ..game.layouts import Layout
from ..game.moves import Move
from ..game.rules import Rules
from ..game.scoring import MOST_POINTS
from ..game.state import GameState
from .solving import ONLY_IF_SET

_BEST_IN_DOUBT = "The aim is proven impossible. The best result is too hard to prove, so this is only a good one."


@dataclass(frozen=True, slots=True)
class Exploration:
    """Take back `undo` moves, and then make those of `solution`. A draw of an unknown card names none.

    They end with `cards_left` and, under a scoring, with `points`. Once the aim is proven to be `out_of_reach`, the
    replies lead to the best result that there is.
    """

    status: Status
    undo: int
    solution: tuple[Move, ...]
    out_of_reach: bool
    cards_left: int
    points: int | None = field(metadata=ONLY_IF_SET)
    notices: tuple[str, ...] = field(compare=False, repr=False, metadata={"internal": True})


def explore(
    game: Game, *, scoring: object = None, target: int | None = None, points: int | None = None, run: int | None = None
) -> Exploration:
    """The next step to a clear table or, with a `scoring`, to the most points or to `target` of them.

    The game's start has every card that has been seen, even by moves that were since taken back. If it was joined
    midway, `points` is the total that it had there, and `run` the cards that had been played since the last draw.
    """
    require_game(game)
    aim, game = read_aim(game.rules.table, scoring, target, points, run), game.with_named_cards()
    _require_turned_cards(game)
    check_run(game.start, aim.at_start)
    guide = Guide(game, aim, allowance := Allowance.for_question())
    # A position that was joined midway need not be one that a deal can lead to.
    if aim.mark and not could_any_deal_reach(game.rules, aim, allowance) and not guide.start.could_reach(aim.mark):
        raise beyond_any_deal(aim.mark)
    found = guide.lead()
    moves = checked_moves(game, aim, found)
    end = aim.result(game.start, (*game.moves[: found.kept], *moves))
    return Exploration(
        status=found.status,
        undo=len(game.moves) - found.kept,
        solution=moves,
        out_of_reach=found.is_out_of_reach,
        cards_left=end.cards_left,
        points=end.points if aim.scoring else None,
        notices=(_BEST_IN_DOUBT,) if found.is_best_in_doubt else (),
    )


def could_any_deal_reach(rules: Rules, aim: Aim, allowance: Allowance) -> bool:
    """Only a target of points is put to this test."""
    if not (aim.scoring and aim.mark):
        return True
    return aim.could_reach(aim.mark, Knowledge.before_the_deal(rules), aim.at_start, allowance)


def beyond_any_deal(target: Mark) -> InputError:
    detail = (
        f"No deal of this game can reach {count(target.points, 'point')} under that scoring. "
        "Leave out the target, to be led to the most that this one can."
    )
    return InputError("invalid_option", detail, "target")


def _require_turned_cards(game: Game) -> None:
    """Only a card that others can clear may have been turned up and then have gone without being named."""
    table = GameState(game.start, game.rules)
    for move in game.moves:
        if game.rules.table.clearable:
            table.free()
        table.apply(move)
    table.free()


def read_aim(layout: Layout, scoring: object, target: object, points: object, run: object) -> Aim:
    if scoring is None and target is not None:
        raise InputError("missing_field", "A target of points needs a scoring, such as microsoft.", "scoring")
    rewards = None if scoring is None else read_scoring(scoring, layout)
    mark = None if target is None else Mark(read_count("target", target, MOST_POINTS, -MOST_POINTS))
    at_start = read_earned(layout, rewards, points, run)
    return Aim(mark, rewards, at_start) if rewards else CLEAR_TABLE
