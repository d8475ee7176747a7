"""Answers as text for a person."""

import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby, zip_longest
from typing import TYPE_CHECKING, Any

from caddie.solver import (
    Exploration,
    Game,
    Layout,
    Move,
    Peek,
    Position,
    Proof,
    Rating,
    Replay,
    Result,
    Review,
    Rules,
    Simulation,
    Solution,
)
from caddie.solver.engines.styles import player_text
from caddie.solver.errors import count, printable
from caddie.solver.formats.counter_lines import counter_lines
from caddie.solver.formats.moves import write_moves

if TYPE_CHECKING:
    from caddie.solver import Calibration


def table(rows: Iterable[Sequence[object]]) -> str:
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def print_notices(notices: Iterable[str]) -> None:
    for notice in notices:
        print(f"Notice: {printable(notice)}", file=sys.stderr)


def board(game: Game) -> str:
    """Shows only what a player sees."""
    position, rules = game.position.as_seen(), game.rules
    if position.columns:
        cards = table([range(len(position.columns)), *zip_longest(*position.columns, fillvalue="")])
    else:
        cards = _slots(position)
    waste = position.waste[-1] if position.waste else "empty"
    counters = "".join(f"{line}\n" for line in counter_lines(position))
    return f"{cards}\n\n{counters}Waste: {waste}   Stock: {len(position.stock)}   {_game(rules)}"


def _game(rules: Rules) -> str:
    name = f" ({printable(' '.join(rules.layout.name.split()))})" if rules.layout and rules.layout.name else ""
    return f"{rules.name}{' on another layout' if rules.is_custom else ''}{name}, {rules.draw_rule}"


def _slots(position: Position) -> str:
    """A line for each level, the deepest first, with each card after its slot's number."""
    lines: dict[int, list[str]] = defaultdict(list)
    for slot, card in enumerate(position.slots):
        lines[position.layout.levels[slot]].append(f"{slot}:{card or '--'}")
    return "\n".join("  ".join(lines[depth]) for depth in sorted(lines, reverse=True))


def _result(result: Any) -> str:
    points = "" if getattr(result, "points", None) is None else f"{count(result.points, 'point')}, and "
    if not result.cards_left:
        return f"{points}a win with {count(result.stock_left, 'card')} in the stock"
    return f"{points}{count(result.cards_left, 'card')} left"


def _verdict(result: Result | Rating) -> str:
    return f"{'Solvable' if result.solvable else 'Unsolvable'}. The best result is {_result(result)}."


def _moves(game: Game, moves: Iterable[Move]) -> str:
    return textwrap.fill(write_moves(moves, has_twins=game.rules.table.copies > 1), 80)


def move_text(move: Move, layout: Layout) -> str:
    if move.action == "draw":
        return f"draw {move.card or ''}".strip()
    if move.place is None:
        return f"{move.card} from the hand"
    place = f"column {move.place % layout.columns}" if layout.columns else f"slot {move.place}"
    return f"tap the special card in {place}" if move.action == "tap" else f"{move.card} from {place}"


def hint_text(hint: Any, layout: Layout) -> str:
    if not hint.options:
        return "The game is won." if hint.status == "won" else "No move is left."
    if isinstance(hint, Peek):
        results = [(move_text(option.move, layout), _result(option), option.reason) for option in hint.options]
        stop = "" if hint.best else f"\n\nStopping here is best, with {count(hint.points or 0, 'point')}."
        return table([("Move", "Best result", "Why"), *results]) + stop
    has_points = hint.options[0].expected_points is not None
    rows = [("Move", *["Expected points"] * has_points, "Win chance", "Cards left", "Why")]
    for option in hint.options:
        points = [f"{option.expected_points:,.1f}"] if has_points else []
        figures = f"{option.win_chance:.2%}", f"{option.expected_cards_left:.2f}"
        rows.append((move_text(option.move, layout), *points, *figures, option.reason))
    note = f"The {'points and the ' * has_points}win chances are {'exact' if hint.exact else 'estimates'}."
    return f"{table(rows)}\n\n{'' if hint.best else 'Stopping here is best. '}{note}"


def _review(review: Review, layout: Layout) -> str:
    if not review.steps:
        return "No moves have been made. Give them with --moves."
    rows: list[list[object]] = [["", "Move", "Best result after it"]]
    for index, step in enumerate(review.steps):
        rows.append([index, move_text(step.move, layout), _result(step.after)])
        if step.points_lost is not None:
            rows[-1].append(f"{step.points_lost:,}")
        if step.fair:
            rows[-1] += [f"{'' if step.fair.exact else '~'}{step.fair.win_chance_lost:.1%}", step.fair.verdict]
    rows[0] += [] if review.played_points is None else ["Points lost"]
    rows[0] += ["Chance lost", "Verdict"] if review.steps[0].fair else []
    if review.losing_move is not None:
        ending = f"Move {review.losing_move} lost the win. Undo {count(review.undo or 0, 'move')} to get it back."
    else:
        ending = "No move lost the win." if review.steps[0].before.solvable else "The game could never be won."
    if review.played_points is not None:
        ending += f" The moves earned {review.played_points:,} of a possible {review.steps[0].before.points:,} points."
    if any(step.fair and not step.fair.exact for step in review.steps):
        ending += " A figure marked ~ is an estimate."
    return f"{table(rows)}\n\n{ending}"


def _replay(replay: Replay) -> str:
    state = f"{count(replay.cards_left, 'card')} on the table and {replay.stock_left} in the stock"
    state += "" if replay.points is None else f", for {count(replay.points, 'point')}"
    if illegal := replay.first_illegal:
        return f"Move {illegal.index} (from 0) is illegal: {illegal.reason}\nBefore it there are {state}."
    ending = " No move is left." if replay.status == "over" else ""
    runs = f"\nRuns: {', '.join(map(str, replay.runs))}." if replay.runs else ""
    return f"Every move is legal, and the game is {'won' if replay.won else 'not won'}, with {state}.{ending}{runs}"


def _rating(rating: Rating) -> str:
    verdict = "The unknown cards were dealt afresh for each game." if rating.solvable is None else _verdict(rating)
    if not rating.difficulty:
        return f"{verdict} Only a solvable game has a difficulty."
    lines = [
        f"Difficulty: {rating.difficulty}, {rating.difficulty_score:g} of 100",
        verdict,
        f"The {player_text(rating.player)} wins {rating.player_win_rate:.1%} of its games.",
    ]
    if rating.critical_moves is not None:
        lines.append(f"One slip loses at {count(rating.critical_moves, 'move')} of the best line.")
    return "\n".join(lines)


def _rate_with_interval(rate: float, interval: Sequence[float]) -> str:
    return f"{rate:.2%}; 95% interval {interval[0]:.2%} to {interval[1]:.2%}"


def _simulation(played: Simulation) -> str:
    wins = played.cards_left_histogram.get("0", 0)
    lines = [
        f"The {player_text(played.player)}, a model, wins {wins:,} of {count(played.games, 'game')} "
        f"({_rate_with_interval(played.win_rate, played.win_rate_ci95)}).",
        f"It leaves {played.mean_cards_left:.2f} cards on average.",
        f"{played.close_win_rate:.1%} of the games are close wins and {played.near_miss_rate:.1%} are near misses, "
        f"by at most {count(played.close, 'card')}.",
    ]
    if points := played.points:
        lines.append(f"Its points run from {points['min']:,} to {points['max']:,}, with a median of {points['p50']:,}.")
    if played.stars:
        one, two, three = played.stars
        lines.append(f"By what its wins earn, one star takes {one:,} points, two {two:,} and three {three:,}.")
    by_stock = played.win_rate_by_stock, played.close_win_rate_by_stock, played.near_miss_rate_by_stock
    if rates := [(size, *(f"{each[size]:.1%}" for each in by_stock)) for size, rate in by_stock[0].items() if rate]:
        lines += ["", table([("Stock cut to", "Win rate", "Close wins", "Near misses"), *reversed(rates)])]
    return "\n".join(lines)


def calibration_text(fitted: "Calibration") -> str:
    rows = [
        (
            (level.deal or f"row {level.index + 1}") if level.id is None else " ".join(str(level.id).split()),
            f"{level.plays:,}",
            f"{level.win_rate:.1%}",
            f"{level.expected_win_rate:.1%}",
            f"{100 * level.off_by:+.1f}{' (beyond chance)' * level.beyond_chance}",
        )
        for level in fitted.levels
    ]
    skill, (low, high) = fitted.skill, fitted.skill_ci95
    best = f"Skill {skill} fits best, with a 95% interval of {low} to {high}. Use --player {skill}."
    ending = f"{fitted.reason} The nearest is {skill}." if fitted.reason else best
    return f"{table([('Level', 'Plays', 'Won', f'Skill {skill} wins', 'Points off'), *rows])}\n\n{ending}"


def steps_text(undo: int, moves: Iterable[Move], layout: Layout) -> str:
    steps = [f"Undo {count(undo, 'move')}"] if undo else []
    for action, alike in groupby(moves, lambda move: move.action):
        named = [move_text(move, layout) for move in alike]
        if action == "draw":
            steps.append(f"Draw {count(len(named), 'card')}")
        else:
            steps += [each.capitalize() if action == "tap" else f"Play {each}" for each in named]
    return "\n".join(f"{number:3}. {step}." for number, step in enumerate(steps, 1))


def exploration_text(found: Exploration, layout: Layout) -> str:
    steps = steps_text(found.undo, found.solution, layout)
    if found.status == "look":
        given_up = "The aim is out of reach, so this leads to the best that there is.\n" * found.out_of_reach
        return f"{given_up}Look at another card:\n{steps}"
    end = f"{count(found.cards_left, 'card')} left" if found.cards_left else "a clear table"
    end = end if found.points is None else f"{count(found.points, 'point')} and {end}"
    if found.status == "solved":
        return f"Solved: these moves end with {end}.\n{steps}" if steps else f"Solved: you have {end}."
    way = f"These moves lead to it.\n{steps}" if steps else "You have it now."
    return f"Impossible: no line reaches the aim. The best result {'found ' * bool(found.notices)}is {end}. {way}"


def answer_text(game: Game, answer: object) -> str:
    match answer:
        case Solution():
            text = f"{_verdict(answer)}\n{_moves(game, answer.solution)}".strip()
        case Proof(solvable=False):
            text = "Unsolvable, confirmed by an independent exhaustive search."
        case Proof():
            text = "Solvable, confirmed by replaying a winning line."
        case Replay():
            text = _replay(answer)
        case Review():
            text = _review(answer, game.rules.table)
        case Exploration():
            text = exploration_text(answer, game.rules.table)
        case Rating():
            text = _rating(answer)
        case Simulation():
            text = _simulation(answer)
        case _:
            text = hint_text(answer, game.rules.table)
    return f"{board(game)}\n\n{text}"


def summary_text(summary: Mapping[str, Any]) -> str:
    parts = [f"{summary['deals']} deal{'s' * (summary['deals'] != 1)}"]
    if summary["solvable"] is not None and summary["win_rate"] is not None:
        parts[0] += f", {summary['solvable']} solvable"
    if summary.get("describes") == "scanned":
        parts[0] = f"Of the deals scanned, not only those found: {parts[0]}"
    if summary["win_rate"] is not None:
        parts[0] += f" ({_rate_with_interval(summary['win_rate'], summary['win_rate_ci95'])})"
    if summary.get("mean_cards_left") is not None:
        parts.append(f"mean cards left {summary['mean_cards_left']:.5f}")
    if points := summary.get("points"):
        least, median, most = (
            f"{'about ' * (name in points.get('rounded', ()))}{points[name]:,}" for name in ("min", "p50", "max")
        )
        parts.append(f"best points from {least} to {most} with a median of {median}")
    if played := summary.get("simulation"):
        rate = _rate_with_interval(played["win_rate"], played["win_rate_ci95"])
        parts.append(f"{count(played['games'], 'game')} by the {player_text(played['player'])} (won {rate})")
    parts += [
        f"{summary[name]} {name.replace('_', ' ')}"
        for name in ("invalid", "too_hard", "unscored", "verified")
        if summary.get(name)
    ]
    replays = [f"{games} {end.replace('_', ' ')}" for end, games in summary.get("replays", {}).items()]
    clauses = [", ".join(parts), *([f"the players' own moves: {', '.join(replays)}"] if replays else [])]
    if checks := summary.get("expectations"):
        clauses.append(f"{checks['met']} as expected, and {checks['missed']} not")
    if "stock" in summary:
        rules = Rules(summary["rules"], summary["draw_rule"], summary["opening"], summary.get("layout"))
        clauses.append(
            f"{_game(rules)}, with {rules.table.slots} cards on the table and {summary['stock']} in the stock"
        )
    return "; ".join(clauses)
