"""Checks a lead by the rules, which use no kernel."""

from ...errors import DisagreementError, InputError
from ...game.cards import FACE_DOWN
from ...game.games import Game
from ...game.moves import DRAW, Move
from ...game.state import GameState
from .aims import Aim
from .leading import Lead


def checked_moves(game: Game, aim: Aim, lead: Lead) -> tuple[Move, ...]:
    """A look must turn up a card by its last move and by no other, and any other line must reach its end."""
    table, moves, looks = GameState(game.start, game.rules), [], []
    kept = table.make_all(game.moves[: lead.kept])
    try:
        for place in lead.line:
            moves.append(_make(table, table.written_as(place)))
            looks.append(moves[-1] == DRAW or FACE_DOWN in table.exposed().values())
    except InputError as error:
        raise DisagreementError(f"The line is illegal ({error}) in {game.start.to_json()}") from error
    if lead.status == "look" and looks != [*[False] * (len(looks) - 1), True]:
        raise DisagreementError(f"The line does not end at its first unknown card in {game.start.to_json()}")
    if lead.end and not aim.result(game.start, (*kept, *moves)).reaches(lead.end):
        raise DisagreementError(f"The line does not reach its aim in {game.start.to_json()}")
    return tuple(moves)


def _make(table: GameState, move: Move) -> Move:
    """Refuses a move that an unknown card could make illegal."""
    depends_on_top = move.action == "play" or (move == DRAW and table.rules.when_stuck)
    if depends_on_top and table.waste[-1:] == [FACE_DOWN]:
        raise InputError("illegal_move", "The waste's top is unknown.")
    if move != DRAW or table.stock[:1] != [None]:
        return table.make(move)
    if DRAW not in table.legal_moves() if table.rules.when_stuck else table.has_exploded:
        raise InputError("illegal_move", "No draw is allowed.")
    table.apply(DRAW)
    table.waste.append(FACE_DOWN)
    return DRAW
