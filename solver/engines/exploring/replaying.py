"""Checks a lead by the rules, which use no kernel."""

from ...errors import DisagreementError, InputError
from ...game.cards import FACE_DOWN
from ...game.position import DRAW, Move, play
from ...game.state import Game, GameState
from ..records import STOCK_MOVE
from .aims import Aim
from .leading import Lead


def checked_moves(game: Game, aim: Aim, lead: Lead) -> tuple[Move, ...]:
    """A look must turn up a card by its last move and by no other, and a sure line must reach the aim."""
    table, moves, looks = GameState(game.start, game.rules), [], []
    kept = table.make_all(game.moves[: lead.kept])
    try:
        for place in lead.line:
            moves.append(_make(table, place))
            looks.append(moves[-1] == DRAW or FACE_DOWN in table.exposed().values())
    except InputError as error:
        raise DisagreementError(f"The line is illegal ({error}) in {game.start.to_json()}") from error
    if lead.status == "look" and looks != [*[False] * (len(looks) - 1), True]:
        raise DisagreementError(f"The line does not end at its first unknown card in {game.start.to_json()}")
    if lead.status == "solved" and not aim.is_reached(game.start, (*kept, *moves)):
        raise DisagreementError(f"The line does not reach its aim in {game.start.to_json()}")
    return tuple(moves)


def _make(table: GameState, place: int) -> Move:
    """Refuses a move that an unknown card could make illegal."""
    is_on_unknown = table.waste[-1:] == [FACE_DOWN]
    if is_on_unknown and (place != STOCK_MOVE or table.rules.when_stuck):
        raise InputError("illegal_move", "The waste's top is unknown.")
    if place != STOCK_MOVE:
        return table.make(play(table.layout, place))
    if table.stock[:1] == [None]:
        table.stock[0] = FACE_DOWN
    [card] = table.follow([place], STOCK_MOVE)
    return DRAW if card == FACE_DOWN else Move("draw", None, card)
