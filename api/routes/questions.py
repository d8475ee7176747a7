"""Questions about one game, answered in this process."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import TypeVar

from flask import Response, g, jsonify, request

from caddie import solver
from caddie.solver.batch.calibration import MAX_LEVELS, calibrate_rows
from caddie.solver.batch.shards import game_label
from caddie.solver.deals.decks import read_deal
from caddie.solver.engines.allowance import Allowance
from caddie.solver.engines.view import EFFORTS
from caddie.solver.formats.answers import describe, reply, to_json
from caddie.solver.formats.games import read_json_game
from caddie.solver.game.catalogue import DRAW_RULES, OPENINGS, RULE_SETS
from caddie.solver.hints.hinting import Appraisal, appraise, hint_from, view_of
from caddie.solver.questions.named_goals import check_hint_options
from caddie.solver.questions.solving import is_short
from caddie.worker.codec import unpack_rows
from caddie.worker.spool import Spool

from .. import replies
from ..capacity import Answer
from ..context import context
from ..errors import CLIENT_LEFT_STATUS, ProblemError
from ..hint_cache import HintReply, Source
from ..metrics import EXPLORATIONS, HINT_CACHE, HINT_LATENCY, HINTS, QUESTIONS
from ..observing import seconds_so_far
from ..openapi import route
from ..replies import Json
from ..request_reading import body_notices, read_body, read_request, turn_to_read
from ..requests import (
    CalibrateRequest,
    CalibrationOptions,
    ExploreRequest,
    GameRequest,
    HintRequest,
    PositionRequest,
    RateRequest,
    ReviewRequest,
    RuleFields,
    SimulateRequest,
    SolveRequest,
    VerifyRequest,
)
from ..serving.bridge import CLIENT_LEFT
from ..serving.first_try import is_on_loop, leave_loop, once
from ..submission import Intake, read_submission

QUICK_PATHS = ("/v1/hint", "/v1/solve")  # These are first tried on the event loop.

_Asked = TypeVar("_Asked", bound=GameRequest)

_CACHE_SECONDS = 3600
_CALIBRATION = Intake(CalibrationOptions, CalibrateRequest, most_bytes=8 * 2**20, most_rows=MAX_LEVELS)
_PLAYED = {"deal": "2", "moves": ["AH", "draw", "4H"]}
_AS_SEEN = {
    "columns": [["9D", "4S"], ["KC", "6H"], ["8C", "7D"], [], [], [], []],
    "waste": ["5H"],
    "stock": 3,
}
# A line for each row of the table, from the three tips down.
_TRIPEAKS_SLOTS = """
    ?? ?? ??
    ?? ?? ?? ?? ?? ??
    ?? ?? ?? ?? ?? ?? ?? ?? ??
    9D 4S KC 6H 8C 7D 2S JH AC TD
"""
_TRIPEAKS_AS_SEEN = {"slots": _TRIPEAKS_SLOTS.split(), "waste": ["5H"], "stock": 23}
_GAMES = {
    "A position": {"position": {**_AS_SEEN, "stock": ["QS", "3C", "TH"]}},
    "Board text": {"board": "Talon: QS 3C TH\nFoundations: 5H\n9D 4S\nKC 6H\n8C 7D\n"},
    "TriPeaks": {"deal": "2", "rules": "tripeaks"},
    "Another layout": {"deal": "2", "layout": {"columns": 6, "rows": 5}},
}


def _read_game(asked: GameRequest) -> solver.Game:
    game = read_json_game(vars(asked), notices=body_notices())
    g.caller.require_game(game.rules)
    _count_question(game_label(game.rules))
    return game


def _count_question(game: str) -> None:
    QUESTIONS.labels(game).inc()
    context().history.count_question()


def _read(
    model: type[_Asked], body: bytes | None = None, check: Callable[[_Asked], object] = lambda _: None
) -> tuple[_Asked, solver.Game]:
    """`check` may refuse what is asked before the game is read."""

    def read() -> tuple[_Asked, solver.Game]:
        with turn_to_read(sent := read_body() if body is None else body):
            check(asked := read_request(model, sent))
            return asked, _read_game(asked)

    return once("read", read)


def _stop_if_unwanted() -> None:
    if (left := request.environ.get(CLIENT_LEFT)) and left.is_set():
        raise ProblemError(CLIENT_LEFT_STATUS, "client_left", "The client left before the answer was ready.")


def _in_turn(ask: Callable[[], Answer], kind: str = "question", *, is_short: bool = False) -> Answer:
    if is_short and is_on_loop():
        return context().capacity.answer_at_once(g.caller.sharing_as, leave_loop, ask)
    leave_loop()
    return context().capacity.answer(kind, g.caller.sharing_as, _stop_if_unwanted, ask)


@route("GET", "/v1/solve", scope="solve", query=SolveRequest, example={"deal": "2"}, reply=replies.SOLUTION)
@route(
    "POST",
    "/v1/solve",
    scope="solve",
    body=SolveRequest,
    example={"deal": "2"},
    more_examples=_GAMES | {"Points": {"deal": "2", "rules": "tripeaks", "goal": "points", "scoring": "microsoft"}},
    reply=replies.SOLUTION,
)
def solve() -> Json:
    """The proven best result, and the moves that reach it."""
    asked, game = _read(SolveRequest)
    ask = partial(solver.solve, game, goal=asked.goal, scoring=asked.scoring)
    return reply(game, _in_turn(ask, is_short=is_short(game.rules, asked.scoring)))


@route(
    "GET",
    "/v1/hint",
    scope="hint",
    query=HintRequest,
    example={"deal": "2", "effort": "fast"},
    reply=replies.HINT,
    headers=("ETag", "Cache-Control"),
)
@route(
    "POST",
    "/v1/hint",
    scope="hint",
    body=HintRequest,
    example={**_PLAYED, "draw_rule": "when-stuck"},
    more_examples={
        "A position, as its player sees it": {"position": _AS_SEEN},
        "TriPeaks, as its player sees it": {"position": _TRIPEAKS_AS_SEEN, "rules": "tripeaks"},
        "A peek": {"deal": "2", "peek": True},
    },
    reply=replies.HINT,
)
def hint() -> Response:
    """Every legal move, best first.

    A fair hint depends on visible cards alone, and with a `scoring` it goes by expected points.
    With `peek`, each move has its proven result instead.
    TriPeaks' `slots` go row by row, from the left: the tips are 0 to 2, and the ten cards that start face up 18 to 27.
    """
    body, kept = read_body(), context().replies
    key = kept.key(g.caller.owner.id, request.method, request.query_string, body)
    source: Source = "hit"
    if made := kept.get(key):
        _count_question(made.game)
    else:
        asked, game = _read(HintRequest, body, check=_allowed_effort)
        if asked.peek:
            return _cacheable(_peek(asked, game))
        made, source = _fair_hint(asked, game)
        kept.put(key, made)
    HINTS.labels("fair", str(made.exact).lower()).inc()
    HINT_CACHE.labels(source).inc()
    HINT_LATENCY.labels(made.effort, source).observe(seconds := seconds_so_far())
    context().history.count_hint(seconds)
    return _cacheable(Response(made.body, content_type="application/json"))


def _peek(asked: HintRequest, game: solver.Game) -> Response:
    ask = partial(solver.peek, game, goal=asked.goal, scoring=asked.scoring)
    answer = _in_turn(ask, is_short=is_short(game.rules, asked.scoring))
    HINTS.labels("peek", str(answer.exact).lower()).inc()
    return jsonify(reply(game, answer))


def _allowed_effort(asked: HintRequest) -> str:
    """It also refuses what else this caller may not ask."""
    if asked.peek:
        g.caller.require("solve")
    check_hint_options(bool(asked.peek), asked.goal, asked.scoring, asked.points, asked.run)
    most = context().settings.hint_key_effort if g.caller.scope == "hint" else EFFORTS[-1]
    if asked.effort and EFFORTS.index(asked.effort) > EFFORTS.index(most):
        raise ProblemError(403, "scope_required", f"This key may ask for an effort of at most {most}.", "effort")
    return asked.effort or min("normal", most, key=EFFORTS.index)


@contextmanager
def _waiting_for_a_search() -> Iterator[None]:
    leave_loop()
    with context().capacity.uncached.turn(g.caller.sharing_as):
        yield


def _fair_hint(asked: HintRequest, game: solver.Game) -> tuple[HintReply, Source]:
    view, effort = view_of(game, asked.scoring, asked.points, asked.run), _allowed_effort(asked)

    def compute() -> Appraisal:
        return _in_turn(lambda: appraise(view, effort, Allowance.for_question()), effort)

    appraisal, source = context().hints.get(view, effort, _waiting_for_a_search(), compute)
    answer = hint_from(game, appraisal)
    return HintReply(jsonify(reply(game, answer)).data, game_label(game.rules), effort, answer.exact), source


def _cacheable(response: Response) -> Response:
    """A shared cache checks no key, so it may keep only what needs none."""
    if request.method == "POST":
        return response
    settings = context().settings
    response.headers["Cache-Control"] = f"{'private' if settings.api_keys else 'public'}, max-age={_CACHE_SECONDS}"
    response.vary.add("Authorization")
    if settings.cors_origins:  # even if this request names no origin, the next may
        response.vary.add("Origin")
    response.add_etag()
    if request.if_none_match.contains_weak(response.get_etag()[0] or ""):
        response.status_code = 304
    return response


@route(
    "POST",
    "/v1/verify",
    scope="solve",
    body=VerifyRequest,
    example={"deal": "1"},
    more_examples={"A solution": {"deal": "2", "solution": _PLAYED["moves"]}},
    reply=replies.VERIFICATION,
)
def verify() -> Json:
    """Replays a solution, or proves the verdict.

    A solution of real cards that breaks the rules is a 200 that names its first illegal move.
    """
    asked, game = _read(VerifyRequest)
    return reply(game, _in_turn(lambda: solver.verify(game, asked.solution, scoring=asked.scoring)))


@route("POST", "/v1/review", scope="solve", body=ReviewRequest, example=_PLAYED, reply=replies.REVIEW)
def review() -> Json:
    """The best result before and after each move made, and the move that lost the win."""
    asked, game = _read(ReviewRequest)
    kind = "long" if asked.fair else "question"  # A fair review takes a hint for every move.
    options: Json = {"fair": bool(asked.fair), "goal": asked.goal, "scoring": asked.scoring}
    return reply(game, _in_turn(lambda: solver.review(game, **options), kind))


@route(
    "POST",
    "/v1/explore",
    scope="solve",
    body=ExploreRequest,
    example={"position": _TRIPEAKS_AS_SEEN, "rules": "tripeaks"},
    more_examples={
        "After an undo, with what it showed": {"position": {**_AS_SEEN, "stock": ["QS", "??", "??"]}, "moves": ["4S"]},
        "To the most points, joined midway": {"position": _AS_SEEN, "scoring": "microsoft", "points": 400, "run": 2},
        "To a target of points": {"position": _AS_SEEN, "scoring": "microsoft", "target": 1500},
    },
    reply=replies.EXPLORATION,
)
def explore() -> Json:
    """The next step for a player who sees only some cards, and can undo.

    Give the game's start with every card that has been seen so far, "??" for the others, and the `moves` now standing.
    """
    asked, game = _read(ExploreRequest)
    aim = {name: getattr(asked, name) for name in ("scoring", "target", "points", "run")}
    answer = _in_turn(lambda: solver.explore(game, **aim), "fast")
    EXPLORATIONS.labels(answer.status).inc()
    return reply(game, answer)


@route(
    "POST",
    "/v1/rate",
    scope="solve",
    body=RateRequest,
    example={"deal": "2", "player": "skilled"},
    reply=replies.RATING,
)
def rate() -> Json:
    """How hard the game is for a model player who cannot see the stock."""
    asked, game = _read(RateRequest)
    return reply(game, _in_turn(lambda: solver.rate(game, asked.player)))


@route(
    "POST",
    "/v1/simulate",
    scope="solve",
    body=SimulateRequest,
    example={"deal": "2", "rules": "tripeaks", "player": "casual"},
    more_examples={"With points": {"deal": "2", "rules": "tripeaks", "games": 10_000, "scoring": "microsoft"}},
    reply=replies.SIMULATION,
)
def simulate() -> Json:
    """How a simulated player fares over many games. The players are models, and were not measured on people."""
    asked, game = _read(SimulateRequest)
    ask = partial(solver.simulate, game, asked.player, asked.games, scoring=asked.scoring, close=asked.close)
    return reply(game, _in_turn(ask))


@route(
    "POST",
    "/v1/calibrate",
    scope="all",
    body=CalibrateRequest,
    query=CalibrationOptions,
    example={
        "rules": "tripeaks",
        "deals": [{"deal": "2", "plays": 400, "wins": 130}, {"deal": "3", "plays": 250, "wins": 190}],
    },
    reply=replies.CALIBRATION,
)
def calibrate() -> Json:
    """The skill whose simulated players win as often as your own do.

    The body may also be a file of levels, as for a job, with the options in the query.
    """
    with context().capacity.uploads.turn(g.caller.sharing_as), closing(Spool()) as spool:
        plan, _ = read_submission(spool, _CALIBRATION)
        rows = unpack_rows(b"".join(spool.packs()))
    _count_question(game_label(plan.rules))
    return dict(to_json(_in_turn(lambda: calibrate_rows(plan, rows, spool.notices), "long")))


@route(
    "POST",
    "/v1/position",
    scope="solve",
    body=PositionRequest,
    example=_PLAYED,
    more_examples=_GAMES | {"As its player sees it": {"deal": "2", "rules": "tripeaks", "view": "player"}},
    reply=replies.READ_GAME,
)
def position() -> Json:
    """The game as Caddie reads it: its start, its moves, and where they lead."""
    asked, game = _read(PositionRequest)
    game, withheld = (game.as_seen(), {"code": None}) if asked.view == "player" else (game, {})
    described = reply(game, describe(game), is_for_players=asked.view == "player")
    return {"start": to_json(game.start), "moves": to_json(game.moves), **described, **withheld}


@route("GET", "/v1/deals/{deal}", scope="solve", query=RuleFields, reply=replies.DEAL)
def deal(deal: str) -> Json:
    """A deal's cards, as a position, as board text and as a code."""
    with turn_to_read(body := read_body()):
        game = solver.read_game(deal, **vars(read_request(RuleFields, body)))
    name, _ = read_deal(deal, game.rules)
    return {"deal": name, **reply(game, describe(game))}


@route("GET", "/v1/rules", scope="solve", reply=replies.RULE_LIST)
def rules() -> Json:
    """The rule sets, draw rules and openings, and who plays them."""
    return dict(to_json(replies.RuleList((*RULE_SETS.values(),), (*DRAW_RULES.values(),), (*OPENINGS.values(),))))
