"""Questions about one game, answered in this process."""

from flask import g

from caddie import solver
from caddie.solver.deals.decks import read_deal
from caddie.solver.errors import blaming
from caddie.solver.formats.answers import describe, reply, to_json
from caddie.solver.formats.games import read_json_game
from caddie.solver.game.rules import DRAW_RULES, OPENINGS, RULE_SETS

from .. import replies
from ..context import context
from ..metrics import HINTS
from ..openapi import route
from ..replies import Json
from ..requests import GameRequest, HintRequest, ReviewRequest, RuleFields, VerifyRequest, read_request

_PLAYED = {"deal": "2", "moves": ["AH", "draw", "4H"]}


@route("GET", "/v1/solve", scope="solve", query=GameRequest, example={"deal": "2"}, reply=replies.SOLUTION)
@route("POST", "/v1/solve", scope="solve", body=GameRequest, example={"deal": "2"}, reply=replies.SOLUTION)
def solve() -> Json:
    """The proven best result, and the moves that reach it."""
    game = read_json_game(vars(read_request(GameRequest)))
    with context().gates.quick:
        return reply(game, solver.solve(game))


@route(
    "GET",
    "/v1/hint",
    scope="hint",
    query=HintRequest,
    example={"deal": "2", "effort": "fast"},
    reply=replies.HINT,
)
@route(
    "POST",
    "/v1/hint",
    scope="hint",
    body=HintRequest,
    example={**_PLAYED, "draw_rule": "when-stuck"},
    reply=replies.HINT,
)
def hint() -> Json:
    """Every legal move, best first.

    A fair hint depends on visible cards alone. With `peek`, each move has its proven result instead.
    """
    asked, gates = read_request(HintRequest), context().gates
    answer: solver.Hint | solver.Peek
    if asked.peek:
        g.caller.require("solve")
    game = read_json_game(vars(asked))
    effort = asked.effort or "normal"
    with gates.quick if asked.peek or effort == "fast" else gates.slow if effort == "normal" else gates.deep:
        answer = solver.peek(game) if asked.peek else solver.hint(game, effort)
    HINTS.labels("peek" if asked.peek else "fair", str(answer.exact).lower()).inc()
    return reply(game, answer)


@route(
    "POST",
    "/v1/verify",
    scope="solve",
    body=VerifyRequest,
    example={"deal": "1"},
    reply=replies.VERIFICATION,
)
def verify() -> Json:
    """Replays a solution, or proves the verdict.

    A solution of real cards that breaks the rules is a 200 that names its first illegal move.
    """
    asked = read_request(VerifyRequest)
    game = read_json_game(vars(asked))
    with context().gates.quick:
        return reply(game, solver.verify(game, asked.solution))


@route("POST", "/v1/review", scope="solve", body=ReviewRequest, example=_PLAYED, reply=replies.REVIEW)
def review() -> Json:
    """The best result before and after each move made, and the move that lost the win."""
    asked, gates = read_request(ReviewRequest), context().gates
    game = read_json_game(vars(asked))
    with gates.slow if asked.fair else gates.quick:
        return reply(game, solver.review(game, fair=bool(asked.fair)))


@route("POST", "/v1/rate", scope="solve", body=GameRequest, example={"deal": "2"}, reply=replies.RATING)
def rate() -> Json:
    """How hard the game is for a model player who cannot see the stock."""
    game = read_json_game(vars(read_request(GameRequest)))
    with context().gates.quick:
        return reply(game, solver.rate(game))


@route("POST", "/v1/position", scope="solve", body=GameRequest, example=_PLAYED, reply=replies.READ_GAME)
def position() -> Json:
    """The game as Caddie reads it: its start, its moves, and where they lead."""
    game = read_json_game(vars(read_request(GameRequest)))
    return {"start": to_json(game.start), "moves": to_json(game.moves), **reply(game, describe(game))}


@route("GET", "/v1/deals/{deal}", scope="solve", query=RuleFields, reply=replies.DEAL)
def deal(deal: str) -> Json:
    """A deal's cards, as a position, as board text and as a code."""
    with blaming("deal"):
        name, _ = read_deal(deal)
    game = solver.read_game(name, **vars(read_request(RuleFields)))
    return {"deal": name, **reply(game, describe(game))}


@route("GET", "/v1/rules", scope="solve", reply=replies.RULE_LIST)
def rules() -> Json:
    """The rule sets, draw rules and openings, and who plays them."""
    return dict(to_json(replies.RuleList(*(tuple(each.values()) for each in (RULE_SETS, DRAW_RULES, OPENINGS)))))
