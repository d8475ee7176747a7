"""What a batch is to do: its options, and where its deals come from."""

import sys
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, NamedTuple, NotRequired, cast

from ..deals.decks import deal_names
from ..deals.numbers import DealNumber, read_deal_number, refuse_rounded_json_number
from ..deals.seeds import SeededDeal, read_seeded_deal, seed_key
from ..engines import scoring
from ..engines.records import frame_of
from ..errors import InputError, blaming, quote, whole_number
from ..formats.position_json import check_keys
from ..game.catalogue import CUSTOM_GAME
from ..game.layouts import GOLF
from ..game.rules import DEFAULT_RULES, RULE_FIELDS, Rules, RulesJson, choose, override_rules
from ..questions.rating import BANDS
from .examples import Examples
from .tally import INVALID, Summary, summarise

GOALS = ("score", "verdict")
MAX_DEALS = 10**12
MAX_FINDS = 100_000
MAX_STATES = 200_000_000

Kind = Literal["range", "deals", "find"]
FirstDeal = DealNumber | SeededDeal


class Extra(NamedTuple):
    columns: tuple[str, ...]
    cost: float  # roughly, in the row's own plain scores


EXTRAS = {
    "solution": Extra(("solution",), 3),
    "rating": Extra(("difficulty", "rating_version", "player_win_rate", "critical_moves"), 10),
    "code": Extra(("code",), 1),
    "position": Extra(("position",), 1),
    "hint": Extra(("best_move", "win_chance", "hint_exact"), 0),
    "rules": Extra(("rules", "draw_rule", "opening"), 0),
    "replay": Extra(("legal", "won", "first_illegal"), 4),
}
HINT_COSTS = {"fast": 400, "normal": 800, "deep": 6000}  # of a whole deal's first hint, in plain scores of Golf
_VERIFY_COST = 6


class PlanJson(RulesJson):
    goal: Annotated[str, GOALS]
    verify: float
    include: list[Annotated[str, tuple(EXTRAS)]]
    effort: NotRequired[Annotated[str, tuple(HINT_COSTS)]]
    max_states: NotRequired[int]
    range: NotRequired[dict[str, Any]]
    find: NotRequired[dict[str, Any]]


@dataclass(frozen=True, slots=True)
class Plan:
    kind: Kind
    rules: Rules = DEFAULT_RULES
    goal: str = "score"
    verify: float = 0.0
    include: tuple[str, ...] = ()
    effort: str = "normal"
    max_states: int | None = None  # for each deal
    first: FirstDeal | None = None
    count: int = 0  # deals to solve; for "find", the most to scan
    wanted: int = 0  # for "find", like `bands`
    bands: tuple[str, ...] = ()  # none stands for any

    @property
    def verdict_only(self) -> bool:
        return self.goal == "verdict"

    @property
    def key(self) -> bytes | None:
        """What its seed gave. It is as secret as the seed."""
        return self.first.key if isinstance(self.first, SeededDeal) else None

    @property
    def cost(self) -> float:
        return self.cost_with(())

    def cost_with(self, games: Collection[str]) -> float:
        """Roughly, the time that a deal takes, against that of a plain score of Golf. A list's rows may name dearer
        games than the plan does."""
        score = scoring.relative_cost(self.rules, verdict_only=self.verdict_only and not self.include)
        extras = _VERIFY_COST * self.verify + sum(EXTRAS[name].cost for name in self.include)
        named = [
            scoring.LAYOUT_COST if game == CUSTOM_GAME else scoring.relative_cost(Rules(game), verdict_only=False)
            for game in games
        ]
        return max([score, *named]) * (1 + extras) + HINT_COSTS[self.effort] * ("hint" in self.include)

    @property
    def states(self) -> int:
        return self.max_states or scoring.QUESTION_STATES

    def states_for(self, rules: Rules) -> int:
        """A named game is always small enough to finish."""
        return self.states if rules.layout else sys.maxsize

    @property
    def may_be_too_hard(self) -> bool:
        return bool(self.rules.layout) and not frame_of(self.rules.table).is_tuned

    def with_replay(self) -> "Plan":
        """For a list in which some row has a solution."""
        return replace(self, include=_read_extras([*self.include, "replay"]))

    def name_of(self, index: int) -> str:
        """That of a numbered deal, from 0."""
        return deal_names(cast(FirstDeal, self.first) + index, 1, self.rules)[0]

    def summarise(self, tally: Mapping[str, int], examples: Examples | None) -> Summary:
        summary = summarise(tally, verdict_only=self.verdict_only, counts_too_hard=self.rules.table != GOLF)
        if examples is not None and not self.verdict_only:
            summary["examples"] = {
                str(cards): [name or self.name_of(index) for index, name in examples[cards]]
                for cards in sorted(examples.keys() - {INVALID})
            }
        if examples and INVALID in examples:
            summary["first_errors"] = [{"index": index, "error": error or ""} for index, error in examples[INVALID]]
        if self.kind == "find":
            summary["describes"] = "scanned"
        return summary

    def to_json(self) -> PlanJson:
        """The request that `read_plan` turns back into this plan, given its seed or its key."""
        request: dict[str, Any] = {
            **self.rules.to_json(),
            "goal": self.goal,
            "verify": self.verify,
            "include": list(self.include),
        }
        if "hint" in self.include:
            request["effort"] = self.effort
        if self.max_states:
            request["max_states"] = self.max_states
        if self.kind == "range":
            request["range"] = {"first": str(self.first), "count": self.count}
        if self.kind == "find":
            request["find"] = {
                "count": self.wanted,
                "difficulty": self.bands[0] if len(self.bands) == 1 else list(self.bands) or None,
                "first": str(self.first),
                "scan_limit": self.count,
            }
        return cast(PlanJson, request)


def read_plan(request: Mapping[str, Any], key: bytes | None = None) -> Plan:
    """Without `range` or `find`, the plan is for deals that come separately, as rows. `key` stands in for a seed."""
    request = {name: value for name, value in request.items() if value is not None}
    plan = _read_options(request)
    if "seed" in request:
        key = seed_key(request["seed"], plan.rules.table)
    if "range" in request and "find" in request:
        raise InputError("one_source_required", "Give exactly one of range, deals and find.", "find")
    if "range" not in request and "find" not in request:
        if key:
            raise InputError("invalid_option", "It goes with range or find. A list names its own deals.", "seed")
        return plan
    if "replay" in plan.include:
        raise InputError("invalid_option", "Only the rows of a list have a solution to replay.", "include")
    return _with_range(plan, request["range"], key) if "range" in request else _with_find(plan, request["find"], key)


def _read_options(request: Mapping[str, Any]) -> Plan:
    plan = Plan(
        "deals",
        override_rules(DEFAULT_RULES, *(request.get(name) for name in RULE_FIELDS)),
        choose("goal", request.get("goal", "score"), GOALS),
        _read_fraction(request.get("verify", 0)),
        _read_extras(request.get("include", [])),
        choose("effort", request.get("effort", "normal"), HINT_COSTS),
        _read_count(request["max_states"], MAX_STATES, "max_states") if "max_states" in request else None,
    )
    if "effort" in request and "hint" not in plan.include:
        raise InputError("invalid_option", "It is the effort of each row's hint, so include hint too.", "effort")
    return plan


def _read_fraction(value: Any) -> float:
    try:
        if 0 <= (fraction := float(value)) <= 1:
            return fraction
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError("invalid_option", f"{quote(value)} is not a fraction from 0 to 1.", "verify")


def _read_extras(value: object) -> tuple[str, ...]:
    return _read_choices("include", value, EXTRAS)


def _read_choices(field: str, value: object, choices: Collection[str]) -> tuple[str, ...]:
    """From one, a list or text with commas, in the order of `choices`."""
    names = value if isinstance(value, list | tuple) else [value]
    names = [part for name in names for part in (name.split(",") if isinstance(name, str) else [name])]
    chosen = {choose(field, name, choices) for name in names if name not in ("", None)}
    return tuple(name for name in choices if name in chosen)


def _read_count(value: object, most: int, field: str) -> int:
    count = whole_number(value)
    if count is None or not 1 <= count <= most:
        raise InputError("invalid_option", f"{quote(value)} is not a whole number from 1 to {most:,}.", field)
    return count


def _read_source(
    value: object, name: str, allowed: tuple[str, ...], required: tuple[str, ...], key: bytes | None
) -> FirstDeal:
    """Checks the source's fields, and returns its first deal."""
    if not isinstance(value, Mapping):
        raise InputError("invalid_option", f"{quote(value)} is not an object with {' and '.join(required)}.", name)
    try:
        check_keys(value, allowed, required)
    except InputError as error:
        error.field = f"{name}.{error.field}"
        raise
    with blaming(f"{name}.first"):
        refuse_rounded_json_number(value.get("first"))
        return read_seeded_deal(key, value.get("first", 1)) if key else read_deal_number(value.get("first", 1))


def _with_range(plan: Plan, value: Any, key: bytes | None) -> Plan:
    first = _read_source(value, "range", ("first", "count"), required=("first", "count"), key=key)
    count = _read_count(value["count"], MAX_DEALS, "range.count")
    if count > first.remaining:
        raise InputError(
            "deal_out_of_range",
            f"From {first} there are only {first.remaining:,} deals, not {count:,}.",
            "range.count",
        )
    return replace(plan, kind="range", first=first, count=count)


def _with_find(plan: Plan, value: Any, key: bytes | None) -> Plan:
    if plan.verdict_only:
        raise InputError("invalid_option", "Found deals always come with their best score.", "goal")
    first = _read_source(value, "find", ("count", "difficulty", "first", "scan_limit"), required=("count",), key=key)
    wanted = _read_count(value["count"], MAX_FINDS, "find.count")
    limit = value.get("scan_limit")
    limit = max(100_000, 1000 * wanted) if limit is None else _read_count(limit, MAX_DEALS, "find.scan_limit")
    return replace(
        plan,
        kind="find",
        include=_read_extras([*plan.include, "rating", "code"]),
        first=first,
        count=min(limit, first.remaining),
        wanted=wanted,
        bands=_read_choices("find.difficulty", value.get("difficulty"), BANDS),
    )
