"""What a batch is to do: its options, and where its deals come from."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal, NotRequired, cast

from ..deals.decks import deal_names
from ..deals.numbers import DealNumber, read_deal_number, refuse_rounded_json_number
from ..deals.seeds import SeededDeal, read_seeded_deal, seed_key
from ..engines.allowance import QUESTION_STATES, Allowance, Checkpoint
from ..engines.engine import engine_for
from ..engines.goals import BEST_SCORE, VERDICT, Goal
from ..engines.samples import DEFAULT_CLOSE, RATES
from ..engines.spreads import counts_in
from ..engines.styles import Player, read_player
from ..errors import InputError, blaming, listed, quote
from ..files.expectations import Expectation, Range, ranges_json, read_ranges
from ..files.parsing import SIGHTED_EXTRAS
from ..formats.notices import layout_doubts
from ..formats.position_json import check_keys
from ..game.layouts import GOLF
from ..game.rules import DEFAULT_RULES, RULE_FIELDS, Rules, RulesJson, face_down_required, override_rules
from ..game.scoring import Scoring, check_scoring
from ..questions.grading import BANDS, GRADER
from ..questions.named_goals import SCORED_GOALS, goal_named
from ..questions.simulating import DEFAULT_PLAYER
from .examples import Examples, bad_row
from .options import EXPECT, EXTRAS, KEEP, PLAN_OPTIONS, REPLAY, SIMULATION, UNSOLVED_GOALS, Count, SomeOf
from .rates import NARROWEST_RANGE
from .simulations import SimulationSummary, simulation_totals
from .tally import INVALID, Summary, only_game, summarise

MAX_DEALS = 10**12
MAX_FINDS = 100_000

Kind = Literal["range", "deals", "find"]
FirstDeal = DealNumber | SeededDeal


class PlanJson(RulesJson):
    """It also has a member for each option that applies."""

    range: NotRequired[dict[str, Any]]
    find: NotRequired[dict[str, Any]]


@dataclass(frozen=True, slots=True)
class Plan:
    kind: Kind
    rules: Rules
    goal: str
    scoring: Scoring | None
    verify: float
    include: tuple[str, ...]
    effort: str
    player: Player | None
    games: int
    close: int | None
    max_states: int | None  # for each deal
    first: FirstDeal | None = None
    count: int = 0  # deals to solve; for "find", the most to scan
    wanted: int = 0  # for "find", like `bands`
    bands: tuple[str, ...] = ()  # none stands for any
    ranges: tuple[Range, ...] = ()
    named: frozenset[str] = field(default=frozenset(), compare=False)  # what its request did not leave to a default
    absent_columns: frozenset[str] = frozenset()  # A stored job lacks those that its release did not have.

    @property
    def solves(self) -> bool:
        return self.goal not in UNSOLVED_GOALS

    @property
    def only_replays(self) -> bool:
        return self.goal == REPLAY

    @property
    def has_searched_extras(self) -> bool:
        return any(EXTRAS[name].needs_solving for name in self.include)

    @property
    def scores_every_deal(self) -> bool:
        """Whether a find sums up the deals that it passes over. It does where that costs little beside judging them."""
        return not self.rules.is_custom or engine_for(self.rules).solves_in_bulk

    @property
    def objective(self) -> Goal:
        """Where nothing is solved, no row comes to it."""
        return goal_named(self.goal, self.scoring) if self.solves else VERDICT

    @property
    def scanning_goal(self) -> Goal:
        """What is asked of every deal, and summed up. A find asks its `objective` only of the deals that it wants."""
        return BEST_SCORE if self.kind == "find" else self.objective

    @property
    def uses_scoring(self) -> bool:
        return self.goal in SCORED_GOALS or "replay" in self.include or "simulation" in self.include

    @property
    def simulated_player(self) -> Player:
        return DEFAULT_PLAYER if self.player is None else self.player

    @property
    def players_scoring(self) -> Scoring | None:
        """What a find's players play for. Without a simulation, the scoring is only the goal's."""
        return self.scoring if SIMULATION in self.include else None

    @property
    def closeness(self) -> int:
        return DEFAULT_CLOSE if self.close is None else self.close

    @property
    def summed_play(self) -> tuple[Player, Scoring | None, int]:
        """A summary's simulation is of these, and so leaves out a row that expects others."""
        return self.simulated_player, self.scoring, self.closeness

    @property
    def grader(self) -> Player:
        return GRADER if self.player is None else self.player

    @property
    def key(self) -> bytes | None:
        """What its seed gave. It is as secret as the seed."""
        return self.first.key if isinstance(self.first, SeededDeal) else None

    @property
    def states(self) -> int:
        return self.max_states or QUESTION_STATES

    def allowances_for(self, rules: Rules, memory: float, checkpoint: Checkpoint) -> Callable[[], Allowance]:
        """Makes one for each row. Where the search is sure to finish, only the `memory` that there is limits it."""
        if self.objective.always_finishes(rules):
            return partial(Allowance.unlimited, memory, checkpoint)
        return partial(Allowance.for_states, self.states, memory, checkpoint)

    @property
    def may_be_too_hard(self) -> bool:
        goal = self.objective
        return not goal.always_finishes(self.rules) and not goal.is_always_quick(engine_for(self.rules))

    @property
    def options(self) -> dict[str, Any]:
        """Those that apply, as JSON has them."""
        values = {each.name: getattr(self, each.name) for each in PLAN_OPTIONS if each.applies_with(self.include)}
        return {name: _as_json(value) for name, value in values.items() if value is not None}

    def doubts(self) -> Iterator[str]:
        """Causes for a notice that hold for every row."""
        if self.scoring and not self.uses_scoring:
            yield "The scoring was not used. It counts a player's moves only in a column named moves or solution"
        if self.goal in SCORED_GOALS and "replay" in self.include:
            yield (
                "The column points has the most that is still possible, and not what a player earned. "
                f"To rank players, use the goal {REPLAY} (--goal {REPLAY})"
            )
        if {"rating", "simulation"} <= {*self.include} and self.player is None:
            yield f"With no player named, the {GRADER} one rated the deal, and the {DEFAULT_PLAYER} one simulated it"
        if self.close is not None and not (SIMULATION in self.include or self.ranges):
            yield "The option close was not used, as no game was simulated"
        if self.kind != "deals":
            yield from layout_doubts(self.rules)

    def with_extras(self, *names: str) -> "Plan":
        return replace(self, include=SomeOf(EXTRAS).read("include", [*self.include, *names]))

    def for_rows(self, extras: Collection[str]) -> "Plan":
        """A list's plan, once it is known what extras its rows ask for."""
        plan = self if self.only_replays else self.with_extras(*extras)
        if EXPECT in plan.include and "goal" not in plan.named:  # A best score could cost far more than the check.
            plan = replace(plan, goal=VERDICT.name)
        _refuse_idle_options(plan)
        return plan

    def expecting(self, expect: Expectation | None) -> "Plan":
        """The plan by which a row is simulated and checked."""
        return replace(self, **expect.options) if expect else self

    def name_of(self, index: int) -> str:
        """That of a numbered deal, from 0."""
        return deal_names(cast(FirstDeal, self.first) + index, 1, self.rules)[0]

    def summarise(self, tally: Mapping[str, int], examples: Examples | None) -> Summary:
        has_no_score = tally.get("unscored") or (tally.get("too_hard") and not counts_in(tally, "score"))
        is_scored = self.solves and not (self.kind == "find" and has_no_score)
        goal = self.scanning_goal if is_scored else VERDICT
        summary = summarise(tally, goal, counts_too_hard=not self.only_replays and self.rules.table != GOLF)
        if not is_scored:
            summary["solvable"] = None
            summary.pop("unscored", None)
        if examples is not None and goal.tells_cards_left:
            summary["examples"] = {
                str(cards): [name or self.name_of(index) for index, name, _ in examples[cards]]
                for cards in sorted(examples.keys() - {INVALID})
            }
        if examples and INVALID in examples:
            summary["first_errors"] = [bad_row(each) for each in examples[INVALID]]
        if rules := self.rules if self.kind != "deals" else only_game(tally, self.rules, summary):
            summary = cast(Summary, {**rules.to_json(), "stock": rules.stock_size, **summary})
        if EXPECT in self.include:
            summary["expectations"] = {end: tally.get(f"expectations:{end}", 0) for end in ("met", "missed")}
        if self.kind == "find":
            summary["describes"] = "scanned"
        elif simulation := simulation_totals(tally, self.simulated_player, self.closeness):
            kept = {name: value for name, value in simulation.items() if name not in self.absent_columns}
            summary["simulation"] = cast(SimulationSummary, kept)
        return summary

    def to_json(self) -> PlanJson:
        """The request that `read_plan` turns back into this plan, given its seed or its key."""
        request: dict[str, Any] = {**self.rules.to_json(), **self.options}
        if self.kind == "deals" and not self.rules.is_named:  # A row with a layout of slots must then name them.
            del request["rules"]
        if self.kind == "range":
            request["range"] = {"first": str(self.first), "count": self.count}
        if self.kind == "find":
            request["find"] = {
                "count": self.wanted,
                "difficulty": self.bands[0] if len(self.bands) == 1 else list(self.bands) or None,
                "first": str(self.first),
                "scan_limit": self.count,
            } | ranges_json(self.ranges)
        return cast(PlanJson, request)

    def as_named(self) -> dict[str, Any]:
        """The same, without the defaults that depend on its deals."""
        request: dict[str, Any] = {**self.to_json()}
        if "goal" not in self.named:
            del request["goal"]
        if self.kind == "find" and "find.scan_limit" not in self.named:
            del request["find"]["scan_limit"]
        return request


def _as_json(value: Any) -> Any:
    return list(value) if isinstance(value, tuple) else value.to_json() if isinstance(value, Scoring) else value


def read_plan(request: Mapping[str, Any], key: bytes | None = None) -> Plan:
    """Without `range` or `find`, the plan is for deals that come separately, as rows. `key` stands in for a seed."""
    request = {name: value for name, value in request.items() if value is not None}
    plan = _read_options(_with_player_of_find(request))
    if "seed" in request:
        key = seed_key(request["seed"], plan.rules.table)
    if "range" in request and "find" in request:
        raise InputError("one_source_required", "Give exactly one of range, deals and find.", "find")
    if "range" not in request and "find" not in request:
        if key:
            raise InputError("invalid_option", "It goes with range or find. A list names its own deals.", "seed")
        return plan
    if any(EXTRAS[name].only_for_lists for name in plan.include):
        detail = "Only the rows of a list have moves to replay, or expect anything."
        raise InputError("invalid_option", detail, "goal" if plan.only_replays else "include")
    plan.rules.require_name()
    if plan.rules.leaves_face_down_unsaid and any(plan.rules.table.above) and SIGHTED_EXTRAS & {*plan.include}:
        raise face_down_required()
    plan = _with_range(plan, request["range"], key) if "range" in request else _with_find(plan, request["find"], key)
    _refuse_idle_options(plan)
    if plan.scoring and not plan.uses_scoring:
        detail = f"A scoring counts only under the goal {listed(SCORED_GOALS)}, or in a simulation."
        raise InputError("invalid_option", detail, "goal")
    return plan


def _with_player_of_find(request: dict[str, Any]) -> dict[str, Any]:
    """A find's player may stand beside its rates. Those are always some player's."""
    find = request.get("find")
    if not isinstance(find, Mapping):
        return request
    named = [read_player(each["player"]) for each in (request, find) if each.get("player") is not None]
    if named[1:] and named[0] != named[1]:
        raise InputError("invalid_option", "The request names another player. Give one.", "find.player")
    player = named[0] if named else None if all(find.get(name) is None for name in RATES) else DEFAULT_PLAYER
    return request if player is None else request | {"player": player}


def _read_options(request: Mapping[str, Any]) -> Plan:
    rules = override_rules(DEFAULT_RULES, *(request.get(name) for name in RULE_FIELDS))
    plan = Plan("deals", rules, **{option.name: option.read(request) for option in PLAN_OPTIONS})
    plan = replace(plan, named=frozenset(request))
    if not plan.solves:
        plan = plan.with_extras(plan.goal)
    elif "find" in request:
        plan = plan.with_extras("rating", "code")
    elif "goal" not in request and _is_survey(plan, request):
        plan = replace(plan, goal=VERDICT.name)
    if plan.scoring:
        check_scoring(plan.scoring, rules.table)
    if not plan.solves:
        _refuse_solving(plan)
    else:
        goal_named(plan.goal, plan.scoring)  # It raises if the goal lacks its scoring.
    return plan


def _refuse_idle_options(plan: Plan) -> None:
    for option in PLAN_OPTIONS:
        if option.name in plan.named and not option.applies_with(plan.include):
            extras = listed(option.needs)
            detail = f"It is the {option.name} of each row's {extras}, so include {extras} too."
            raise InputError("invalid_option", detail, option.name)


def _is_survey(plan: Plan, request: Mapping[str, Any]) -> bool:
    """Of a level's win rates. Its best scores could cost a thousand times as much as its games."""
    return plan.include == (SIMULATION,) and plan.rules.is_custom and KEEP.read(request) == "summary"


def _refuse_solving(plan: Plan) -> None:
    allowed = () if plan.only_replays else (SIMULATION, EXPECT)
    extras = [name for name in plan.include if EXTRAS[name].needs_solving and name not in allowed]
    if plan.verify or extras:
        wanted, name = (listed(extras), "include") if extras else ("second opinion", "verify")
        raise InputError("invalid_option", f"The goal {plan.goal} solves nothing, so it has no {wanted}.", name)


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
    count = Count(MAX_DEALS).read("range.count", value["count"])
    if count > first.remaining:
        raise InputError(
            "deal_out_of_range",
            f"From {first} there are only {first.remaining:,} deals, not {count:,}.",
            "range.count",
        )
    return replace(plan, kind="range", first=first, count=count)


def _refuse_contradiction(ranges: tuple[Range, ...]) -> None:
    given = {each.name: each for each in ranges}
    wins, close_wins, near_misses = (given.get(name, Range(name, 0, 1)) for name in RATES)
    if close_wins.low > wins.high:
        detail = "It is a share of all games, so it cannot be above the rate of wins."
        raise InputError("invalid_option", detail, "find.close_win_rate")
    if round(max(wins.low, close_wins.low) + near_misses.low, 9) > 1:
        detail = "It is a share of all games, so with the wins it would be more than all of them."
        raise InputError("invalid_option", detail, "find.near_miss_rate")


def _with_find(plan: Plan, value: Any, key: bytes | None) -> Plan:
    if plan.objective == VERDICT:
        raise InputError("invalid_option", "Found deals can all be won, so they come with their best result.", "goal")
    allowed = ("count", "difficulty", *RATES, "player", "first", "scan_limit")
    first = _read_source(value, "find", allowed, required=("count",), key=key)
    wanted = Count(MAX_FINDS).read("find.count", value["count"])
    for name, low, high in (ranges := read_ranges(value, "find")):
        if round(high - low, 9) < NARROWEST_RANGE:
            detail = f"Rates are estimated by playing, so give two that are at least {NARROWEST_RANGE} apart."
            raise InputError("invalid_option", detail, f"find.{name}")
    _refuse_contradiction(ranges)
    if any(each.name != "win_rate" for each in ranges):  # No other column would show them.
        plan = plan.with_extras(SIMULATION)
    limit = value.get("scan_limit")
    named = plan.named if limit is None else plan.named | {"find.scan_limit"}
    limit = max(100_000, 1000 * wanted) if limit is None else Count(MAX_DEALS).read("find.scan_limit", limit)
    return replace(
        plan,
        kind="find",
        first=first,
        count=min(limit, first.remaining),
        wanted=wanted,
        bands=SomeOf(BANDS).read("find.difficulty", value.get("difficulty")),
        ranges=ranges,
        named=named,
    )
