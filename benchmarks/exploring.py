"""Whole games played by following `explore`, by a player who starts out knowing only the cards that show.

python -m benchmarks.exploring [--rules R] [--draw-rule D] [--layout L] [--first N] [--deals N]
                               [--scoring S [--target POINTS | --share S]]

With --share, the target is that share of each deal's most points.
"""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from math import ceil
from statistics import fmean, median, quantiles
from typing import NamedTuple

from caddie.solver import Game, Position, Replay, Rules, explore, read_game, solve, verify
from caddie.solver.game.cards import FACE_DOWN

from .common import latencies, report


class Led(NamedTuple):
    is_solved: bool
    moves: int
    undos: int
    given_up_after: int | None  # so many moves and undos
    cards_left: int
    seconds: list[float]  # for each reply


def with_cards_seen(known: Position, game: Game) -> Position:
    """`known`, with what the game's position shows."""
    start, seen = game.start, game.position.as_seen()
    piles = [
        [card if height < len(now) and now[height] == FACE_DOWN else real[height] for height, card in enumerate(so_far)]
        for so_far, now, real in zip(known.piles, seen.piles, start.piles, strict=True)
    ]
    drawn = len(start.stock) - len(seen.stock)
    return Position.of_piles(start.layout, piles, start.waste, start.stock[:drawn] + known.stock[drawn:])


def follow(
    rules: Rules, number: int, scoring: object = None, target: int | None = None, share: float | None = None
) -> Led:
    """Exits unless the game ends at its aim or, if `solve` cannot reach that, at the best result of `solve`."""
    game = deal = read_game(number, rules=rules)
    best = solve(deal, scoring=scoring)
    target = target if share is None else ceil(share * (best.points or 0))
    known, moves, undos, given_up_after, seconds = game.start.as_seen(), 0, 0, None, []
    while True:
        asked, started = Game(known, rules, game.moves), time.process_time()
        reply = explore(asked, scoring=scoring, target=target)
        seconds.append(time.process_time() - started)
        if reply.out_of_reach and given_up_after is None:
            given_up_after = moves + undos
        game = Game(game.start, rules, game.moves[: len(game.moves) - reply.undo] + reply.solution)
        known, moves, undos = with_cards_seen(known, game), moves + len(reply.solution), undos + reply.undo
        if reply.status != "look":
            break
    end = verify(deal, game.moves, scoring=scoring)
    assert isinstance(end, Replay)
    is_possible = best.solvable if best.points is None else target is None or target <= best.points
    is_right = (end.points, end.cards_left) == (best.points, best.cards_left)
    if is_possible and target is not None:
        is_right = (end.points or 0) >= target
    if not (is_right and is_possible == (reply.status == "solved") == (given_up_after is None)):
        raise SystemExit(f"Deal {number} is not {reply.status} with {end.points} points and {end.cards_left} cards.")
    return Led(is_possible, moves, undos, given_up_after, end.cards_left, seconds)


def spread(counts: list[int]) -> str:
    tenth = f", nine in ten within {quantiles(counts, n=10)[-1]:.0f}" if len(counts) >= 100 else ""
    return f"median {median(counts):.0f}, mean {fmean(counts):.1f}{tenth}, worst {max(counts)}"


def report_games(games: list[Led]) -> None:
    report("  Reached the aim", f"{sum(game.is_solved for game in games):,} of {len(games):,}")
    report("  Cleared the table", f"{sum(not game.cards_left for game in games):,}")
    report("  Moves and undos", spread([game.moves + game.undos for game in games]))
    report("    of which undos", spread([game.undos for game in games]))
    if given_up := [game.given_up_after for game in games if game.given_up_after is not None]:
        report("    before an aim was given up", spread(given_up))
    report("  A reply", latencies([each for game in games for each in game.seconds]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", default="tripeaks")
    parser.add_argument("--draw-rule")
    parser.add_argument("--layout")
    parser.add_argument("--scoring")
    parser.add_argument("--target", type=int)
    parser.add_argument("--share", type=float)
    parser.add_argument("--first", type=int, default=1)
    parser.add_argument("--deals", type=int, default=200)
    asked = parser.parse_args()
    rules = read_game(1, rules=asked.rules, draw_rule=asked.draw_rule, layout=asked.layout).rules
    aim = {name: value for name in ("scoring", "target", "share") if (value := getattr(asked, name)) is not None}
    report("Following explore", f"{rules.name}, {rules.draw_rule}, {aim or 'to a clear table'}")
    with ProcessPoolExecutor() as pool:
        numbers = range(asked.first, asked.first + asked.deals)
        report_games(list(pool.map(partial(follow, rules, **aim), numbers, chunksize=10)))


if __name__ == "__main__":
    main()
