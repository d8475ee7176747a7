"""The shapes of requests. Pydantic checks the envelope; the solver reads the game, and explains its faults."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, NotRequired

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    SkipValidation,
    WithJsonSchema,
    create_model,
)
from typing_extensions import TypedDict

from caddie.solver.batch.options import (
    CLOSE,
    KEEP,
    PLAN_OPTIONS,
    SCORING,
    Count,
    Fraction,
    OneOf,
    Option,
    Skill,
    SomeOf,
    Structured,
)
from caddie.solver.batch.plans import MAX_DEALS, MAX_FINDS
from caddie.solver.engines.styles import BEST_SKILL, PLAYERS
from caddie.solver.engines.view import EFFORTS
from caddie.solver.formats.answers import VIEWS
from caddie.solver.game.catalogue import DRAW_RULES, OPENINGS, RULE_NAMES
from caddie.solver.game.layouts import MOST_STOCK
from caddie.solver.game.scoring import MOST_POINTS, ScoringJson
from caddie.solver.questions.grading import BANDS, GRADER
from caddie.solver.questions.named_goals import QUESTION_GOALS
from caddie.solver.questions.simulating import DEFAULT_GAMES, DEFAULT_PLAYER, MAX_GAMES
from caddie.worker.job_store import JOB_ID

from .given_games import GivenLayout, GivenMove, GivenPosition, GivenSlotPosition, closed
from .schemas import shape_of


def _one_of(names: Any) -> WithJsonSchema:
    return WithJsonSchema({"type": "string", "enum": list(names)})


DealName = str | Annotated[int, Field(ge=1, le=2**53)]
RuleName = Annotated[str, _one_of(RULE_NAMES)]
DrawRule = Annotated[str, _one_of(DRAW_RULES)]
Opening = Annotated[str, _one_of(OPENINGS)]
Band = Annotated[str, _one_of(BANDS)]
Player = Annotated[str, _one_of(PLAYERS)] | Annotated[float, Field(ge=0, le=BEST_SKILL)]
RateRange = Annotated[list[Annotated[float, Field(ge=0, le=1)]], Field(min_length=2, max_length=2)]
Moves = list[str | GivenMove] | str
if TYPE_CHECKING:
    GivenScoring = object
else:
    GivenScoring = str | shape_of(ScoringJson)


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class RuleFields(Request):
    rules: SkipValidation[RuleName | None] = None
    """The game, and what goes on a king or an ace. The default is golf-b, but a layout of slots has none."""
    draw_rule: SkipValidation[DrawRule | None] = None
    """Whether one may draw while a card could be played. The default is any-time."""
    opening: SkipValidation[Opening | None] = None
    """How the waste starts. The default is turned, or free in all-in-a-row."""
    layout: SkipValidation[str | GivenLayout | None] = None
    """In place of the game's own. As text it is a size such as "6x5", or the object's JSON."""


class GameRequest(RuleFields):
    """Exactly one of deal, board and position."""

    deal: SkipValidation[DealName | None] = None
    """A number such as "24", "ms:24" or "kpat:24", or a deal code."""
    board: SkipValidation[str | None] = None
    """The text of a board, a Solvitaire deal, a KPat save or a position."""
    position: SkipValidation[GivenPosition | GivenSlotPosition | None] = None
    """The cards as they lie."""
    moves: SkipValidation[Moves | None] = None
    """Moves already made from there, as in ["AH", "draw"]."""


class PositionRequest(GameRequest):
    view: Literal[VIEWS] | None = None  # type: ignore[valid-type]
    """With `player`, the reply has only what the player can see, and no code. The default is all."""


class ScoredRequest(GameRequest):
    scoring: SkipValidation[GivenScoring | None] = Field(None, description=SCORING.description)


class JoinedRequest(ScoredRequest):
    points: Annotated[int, Field(ge=-MOST_POINTS, le=MOST_POINTS)] | None = None
    """With `scoring`, for a game joined midway: the total at the position that is given, before `moves`."""
    run: Annotated[int, Field(ge=0)] | None = None
    """Likewise, the cards that had been played there since the last draw."""


class SolveRequest(ScoredRequest):
    goal: SkipValidation[Annotated[str, _one_of(QUESTION_GOALS)] | None] = None
    """The best `score`, the most `points`, or the most `winning-points` among lines that clear the table. The default
    is score, or with a `scoring`, points."""


class HintRequest(SolveRequest, JoinedRequest):
    effort: Literal[EFFORTS] | None = None  # type: ignore[valid-type]
    """How much work a fair hint may take. The default is normal."""
    peek: bool | None = None
    """Read the stock, and give the proven result of each move."""


class VerifyRequest(ScoredRequest):
    solution: SkipValidation[Moves | None] = None
    """Moves to replay, or black-hole-solve's output. Without it, the verdict is proved."""


class ReviewRequest(SolveRequest):
    fair: bool | None = None
    """Also judge each move on what the player could see."""


class RateRequest(GameRequest):
    player: SkipValidation[Player | None] = Field(None, description=f"Who judges the deal. The default is {GRADER}.")


class SimulateRequest(ScoredRequest):
    player: SkipValidation[Player | None] = Field(None, description=f"Who plays. The default is {DEFAULT_PLAYER}.")
    games: Annotated[int, Field(ge=1, le=MAX_GAMES)] | None = Field(
        None, description=f"How many games to play. The default is {DEFAULT_GAMES:,}."
    )
    close: Annotated[int, Field(ge=0, le=MOST_STOCK)] | None = Field(None, description=CLOSE.description)


class ExploreRequest(JoinedRequest):
    target: SkipValidation[Annotated[int, Field(ge=-MOST_POINTS, le=MOST_POINTS)] | None] = None
    """With `scoring`: the total to aim for, in place of the most points. One that no deal could reach is refused.
    Without a scoring, the aim is a clear table."""


@closed
class Range(TypedDict):
    first: DealName
    count: Annotated[int, Field(ge=1, le=MAX_DEALS)]


@closed
class Find(TypedDict):
    count: Annotated[int, Field(ge=1, le=MAX_FINDS)]
    first: NotRequired[DealName]
    scan_limit: NotRequired[Annotated[int, Field(ge=1, le=MAX_DEALS)] | None]
    win_rate: NotRequired[
        Annotated[
            RateRange | None,
            Field(
                description="The lowest and the highest win rate that is wanted of the simulated `player`, "
                "as in [0.33, 0.37]."
            ),
        ]
    ]
    close_win_rate: NotRequired[Annotated[RateRange | None, Field(description="The same, for its close wins.")]]
    near_miss_rate: NotRequired[Annotated[RateRange | None, Field(description="The same, for its near misses.")]]
    player: NotRequired[Annotated[Player | None, Field(description="The same as the job's own `player`.")]]
    difficulty: NotRequired[
        Annotated[Band | list[Band] | None, Field(description="The bands that are wanted. The default is all.")]
    ]


def _type_of(option: Option) -> Any:
    """Pydantic checks only the type, and converts a query's text to it. The option checks the value."""
    match option.values:
        case OneOf(titles):
            return Annotated[str, _one_of(titles)]
        case SomeOf(choices):
            return list[Annotated[str, _one_of(choices)]] | Annotated[str, _one_of(choices)]
        case Count(most, least):
            return Annotated[int, WithJsonSchema({"type": "integer", "minimum": least, "maximum": most})]
        case Skill():
            return Annotated[Player, SkipValidation]
        case Fraction():
            return Annotated[float, WithJsonSchema({"type": "number", "minimum": 0, "maximum": 1})]
        case Structured(_, json_type):
            return Annotated[str | shape_of(json_type), SkipValidation]


if TYPE_CHECKING:
    JobOptions = RuleFields
else:
    JobOptions = create_model(
        "JobOptions",
        __base__=RuleFields,
        **{
            each.name: (_type_of(each) | None, Field(None, description=each.description))
            for each in (*PLAN_OPTIONS, KEEP)
        },
    )


class JobRequest(JobOptions):
    """Exactly one of range, deals and find."""

    range: SkipValidation[Range | None] = None
    """Consecutive numbered deals."""
    deals: SkipValidation[list[Any] | None] = None
    """Deal names, or games with an optional id. A bad one becomes an error row."""
    find: SkipValidation[Find | None] = None
    """The first winnable deals, of some difficulties or win rates, or of any."""
    seed: SkipValidation[str | None] = None
    """Any text. The numbers of range or find then count its own deals, which nobody can repeat without it."""


class CalibrationOptions(RuleFields):
    scoring: SkipValidation[GivenScoring | None] = Field(None, description=SCORING.description)


class CalibrateRequest(CalibrationOptions):
    deals: SkipValidation[list[Any] | None] = None
    """A game for each level, as in a job, with the counts of its `plays` and its `wins`."""


class PageQuery(Request):
    limit: Annotated[int, Field(ge=1, le=200)] = 50
    """The most jobs to list."""
    cursor: Annotated[str, Field(pattern=f"^{JOB_ID.pattern}$")] | None = None
    """The previous page's next_cursor."""


class ResultsQuery(Request):
    format: Literal["csv", "ndjson"] = "csv"
    """CSV with a header, or a JSON object on each line."""
    offset: Annotated[int, Field(ge=0, le=MAX_DEALS)] = 0
    """Rows to skip. CSV starts with its header all the same."""
