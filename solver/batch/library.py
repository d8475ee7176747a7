"""Batches for programs: arrays of best results, or rows as a job has them."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from ..engines import records
from ..engines.engine import engine_for
from ..engines.goals import Goal
from ..engines.styles import Player
from ..errors import InputError, whole_number, wrong_type
from ..files.parsing import ParsedRow, by_rules
from ..files.rows import RawRow
from ..formats.notices import Notices
from ..game.games import Game
from ..game.moves import Move
from ..game.position import Position
from ..game.rules import DEFAULT_RULES, Rules, as_rules
from ..machine import memory_share
from ..questions.solving import result_fields
from .answers import Answer, answer_rows
from .calibration import Calibration, calibrate_rows
from .inputs import extras_of
from .local import Run, run_plan, thread_count, thread_pool
from .options import KEEP
from .pace import MOST_AT_ONCE
from .plans import read_plan
from .prospects import with_prospects
from .repeats import Repeats
from .results import json_rows
from .tally import TOO_HARD, Summary
from .unknowns import Masked, for_data_frame

_FEW = 4  # positions that are solved one by one, so that the threads share even a short list

_TYPES = {"solvable": bool, "cards_left": np.int8, "stock_left": np.int8, "points": np.int32}


@dataclass(frozen=True)
class Results(dict[str, Any]):
    """An array for each part of the best result, in the order of the deals. They are also the items of a dict, as a
    data frame wants. `points` is None unless they are the goal.

    What is not known is masked, and so is missing in a data frame: every part of a deal that is `too_hard`, and the
    cards and the stock under the goal `verdict`.
    """

    solvable: Masked
    cards_left: Masked
    stock_left: Masked
    points: Masked | None
    too_hard: NDArray[np.bool_]

    def __post_init__(self) -> None:
        self.update({name: part for name, part in vars(self).items() if part is not None})

    # A data frame asks in one of these two ways, and pandas may have been imported only since the deals were solved.
    def __getitem__(self, name: str) -> Any:
        return for_data_frame(super().__getitem__(name))

    def values(self) -> list[Any]:  # type: ignore[override]
        return [self[name] for name in self]


def _results(goal: Goal, outcomes: bytes) -> Results:
    """Each different outcome is spelled out once."""
    kinds, places = np.unique(np.frombuffer(outcomes, f"V{goal.packing.size}"), return_inverse=True)
    known = [{} if each[0] == TOO_HARD else result_fields(goal, each) for each in goal.unpack(kinds.tobytes())]

    def part(name: str) -> Masked:
        # Whoever drops the mask finds a value that no deal has.
        cells, filler = [each.get(name) for each in known], False if name == "solvable" else -1
        values = np.array([filler if cell is None else cell for cell in cells], _TYPES[name])[places]
        return Masked(values, np.array([cell is None for cell in cells], bool)[places], fill_value=filler)

    points = part("points") if "points" in goal.later_columns else None
    too_hard = np.array([not each for each in known], bool)[places]
    return Results(part("solvable"), part("cards_left"), part("stock_left"), points, too_hard)


def solve_range(
    first: SupportsIndex | str,
    count: SupportsIndex,
    rules: Rules | str = DEFAULT_RULES,
    *,
    seed: str | None = None,
    threads: int | None = None,
    max_states: int | None = None,
    goal: str | None = None,
    scoring: object = None,
) -> Results:
    """The best results of `count` numbered deals, with no Python object made for any of them."""
    source = {"range": {"first": _exact(first), "count": count}, "seed": seed, "rules": as_rules(rules)}
    plan = read_plan(source | {"max_states": max_states, "goal": goal, "scoring": scoring})
    return _results(plan.objective, b"".join(shard.outcomes for _, shard in run_plan(plan, threads=threads)))


def solve_many(
    positions: Iterable[Game | Position],
    rules: Rules | str | None = None,
    *,
    threads: int | None = None,
    max_states: int | None = None,
) -> Results:
    """The best results of games, each under its own rules, and of bare positions under `rules`."""
    if not isinstance(positions, Iterable) or isinstance(positions, str):
        raise wrong_type("positions", positions, "a list of games or positions")
    rows, plan = [], read_plan({"max_states": max_states})
    for index, given in enumerate(positions):
        if not isinstance(given, Game | Position):
            raise wrong_type(f"Item {index} (from 0)", given, "a Game or a Position (read_game reads a deal)")
        game = given if isinstance(given, Game) else Game(given, _rules_for(index, rules))
        rows.append(ParsedRow(game.rules, records.to_record(game.position, game.rules)))
    threads, repeats = thread_count(threads), Repeats[Answer]()
    with thread_pool(threads) as (pool, checkpoint):
        scores = np.zeros(len(rows), np.int8)

        def solve_some(places: list[int]) -> None:
            some, unchecked = [rows[place] for place in places], [False] * len(places)
            answers = answer_rows(plan, some, unchecked, repeats, memory_share(threads), checkpoint)
            scores[places] = [answer.outcome[0] if answer.outcome else TOO_HARD for answer in answers]

        for own_rules, places in by_rules(rows).items():
            size = MOST_AT_ONCE if engine_for(own_rules).solves_in_bulk else _FEW
            list(pool.map(solve_some, (places[start : start + size] for start in range(0, len(places), size))))
    return _results(plan.objective, scores.tobytes())


def _rules_for(index: int, rules: Rules | str | None) -> Rules | str:
    if rules is None:
        detail = f"Item {index} (from 0) is a bare position, which has none. Give them, or pass its Game."
        raise InputError("missing_field", detail, "rules")
    return rules


@dataclass(frozen=True, slots=True)
class Batch:
    """A job's NDJSON rows, its summary and its notices."""

    rows: list[dict[str, Any]]
    summary: Summary
    notices: list[str] = field(default_factory=list)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self.rows)


def run_batch(
    *,
    range: Mapping[str, object] | None = None,
    deals: Iterable[object] | None = None,
    find: Mapping[str, object] | None = None,
    seed: str | None = None,
    rules: Rules | str | None = None,
    draw_rule: str | None = None,
    opening: str | None = None,
    layout: object = None,
    goal: str | None = None,
    scoring: object = None,
    keep: str = "rows",
    verify: float | None = None,
    include: str | list[str] | tuple[str, ...] | None = None,
    effort: str | None = None,
    player: Player | None = None,
    games: int | None = None,
    close: int | None = None,
    max_states: int | None = None,
    threads: int | None = None,
) -> Batch:
    """What a job with these fields gives. `deals` may hold a Game wherever a job's would hold its JSON."""
    if [range, deals, find].count(None) != 2:
        raise InputError("one_source_required", "Give exactly one of range, deals and find.", "range")
    source = {"range": _with_exact_first(range), "find": _with_exact_first(find), "seed": seed}
    game = {"rules": rules, "draw_rule": draw_rule, "opening": opening, "layout": layout}
    work = {
        "goal": goal,
        "scoring": scoring,
        "verify": verify,
        "include": include,
        "effort": effort,
        "player": player,
        "games": games,
        "close": close,
        "max_states": max_states,
    }
    plan, keeps_rows = read_plan(source | game | work | {"keep": keep}), KEEP.read({"keep": keep}) == "rows"
    rows, notices = [] if deals is None else _rows_of(deals, rules), Notices()
    run = Run(with_prospects(plan, notices) if deals is None else plan.for_rows(extras_of(rows)), rows, threads)
    kept = [row for start, shard in run if keeps_rows for row in json_rows(run.plan, shard, start)]
    return Batch(kept, run.summary(), [*notices, *run.notices()])


def calibrate(
    deals: Iterable[object],
    *,
    rules: Rules | str | None = None,
    draw_rule: str | None = None,
    opening: str | None = None,
    layout: object = None,
    scoring: object = None,
) -> Calibration:
    """The skill that fits a studio's players best. Each of `deals` is a row of a batch, with `plays` and `wins`."""
    game = {"rules": rules, "draw_rule": draw_rule, "opening": opening, "layout": layout}
    return calibrate_rows(read_plan(game | {"scoring": scoring}), _rows_of(deals, rules), Notices())


def _rows_of(deals: Iterable[object], rules: Rules | str | None) -> list[RawRow]:
    """A program's list of deals, as a file would hold it."""
    if isinstance(deals, str | Mapping) or not isinstance(deals, Iterable):
        raise wrong_type("deals", deals, "a list of deals")
    rows = []
    for index, deal in enumerate(deals):
        if isinstance(deal, Position):
            _rules_for(index, rules)
        rows.append(RawRow(index + 1, "json", json.dumps(_exact(deal), default=_as_json)))
    return rows


def _exact(deal: object) -> object:
    """A Python integer is exact, so it needs none of JSON's checks for rounding."""
    if isinstance(deal, Position):
        return {"position": deal}
    if isinstance(deal, Mapping) and "deal" in deal:
        return {**deal, "deal": _exact(deal["deal"])}
    number = whole_number(deal)
    return deal if number is None or number < 0 else f"#{number}"


def _with_exact_first(source: object) -> object:
    return {**source, "first": _exact(source.get("first", 1))} if isinstance(source, Mapping) else source


def _as_json(value: object) -> object:
    if isinstance(value, Game):
        return {
            "position": value.position,
            **value.rules.to_json(),
            "layout": (value.rules.layout or value.rules.table).to_json(),
        }
    if isinstance(value, Position | Move):
        return value.to_json()
    if (number := whole_number(value)) is None:
        raise wrong_type("A part of a deal", value, "JSON, a Game, a Position or a Move")
    return number
