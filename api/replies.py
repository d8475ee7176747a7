"""The replies of the routes. Their schemas come from the types that the answers have in Python."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, NotRequired, TypedDict, get_type_hints

from caddie import solver
from caddie.solver import Rules
from caddie.solver.batch.options import KEEP, PLAN_OPTIONS, Count, Fraction, OneOf, Option, Skill, SomeOf, Structured
from caddie.solver.engines.styles import Player
from caddie.solver.formats.answers import Description
from caddie.solver.game.catalogue import Variant
from caddie.solver.game.rules import RulesJson
from caddie.worker import job
from caddie.worker.fleet import Fleet, Worker
from caddie.worker.history import History

from .requests import Find, Range
from .schemas import shape, shape_of

Json = dict[str, Any]


class Problem(TypedDict):
    """An error, as in RFC 9457. `code` is stable."""

    type: str
    title: str
    status: int
    code: str
    detail: str
    field: NotRequired[str]


class Notices(TypedDict):
    notices: NotRequired[list[str]]


class Health(TypedDict):
    status: Literal["ok"]


@dataclass(frozen=True)
class Status:
    """Of the whole fleet. `kernel` is this server's own."""

    solver_version: str
    kernel: str
    fleet: Fleet = field(metadata={"flatten": True})


@dataclass(frozen=True)
class RuleList:
    rules: tuple[Variant, ...]
    draw_rules: tuple[Variant, ...]
    openings: tuple[Variant, ...]


def _type_in_job(option: Option) -> Any:
    kind: Any
    match option.values:
        case OneOf(titles):
            kind = Annotated[str, tuple(titles)]
        case SomeOf(choices):
            kind = list[Annotated[str, tuple(choices)]]
        case Count():
            kind = int
        case Skill():
            kind = Player
        case Fraction():
            kind = float
        case Structured(_, json_type):
            kind = json_type
    return NotRequired[kind] if option.needs or option.default is None else kind


_JOB_OPTIONS = {option.name: _type_in_job(option) for option in (*PLAN_OPTIONS, KEEP)}

PROBLEM, HEALTH, STATUS, HISTORY, RULE_LIST = map(shape_of, (Problem, Health, Status, History, RuleList))
SOLUTION = shape("Solution", solver.Solution, Rules, Notices)
HINT = shape("Hint", solver.Hint, Rules, Notices, options=list[solver.Option | solver.PeekOption])
VERIFICATION = shape("Replay", solver.Replay, Rules, Notices) | shape("Proof", solver.Proof, Rules, Notices)
REVIEW = shape("Review", solver.Review, Rules, Notices)
EXPLORATION = shape("Exploration", solver.Exploration, Rules, Notices)
SIMULATION = shape("Simulation", solver.Simulation, Rules, Notices)
RATING = shape("Rating", solver.Rating, Rules, Notices)
CALIBRATION = shape("Calibration", solver.Calibration)
DEAL = shape("Deal", Description, Rules, Notices, deal=str)
READ_GAME = shape("ReadGame", Description, Rules, Notices, start=solver.Position, moves=list[solver.Move])
# A list's rows may differ in these.
_JOB_RULES = {
    name: kind | None for name, kind in get_type_hints(RulesJson, include_extras=True).items() if name != "layout"
}
JOB = shape("Job", job.Job, **_JOB_RULES, **_JOB_OPTIONS, range=NotRequired[Range], find=NotRequired[Find])
WORKERS = shape("Workers", workers=list[Worker])
JOB_PAGE = shape("JobPage", jobs=list[JOB], next_cursor=str | None)  # type: ignore[valid-type]
