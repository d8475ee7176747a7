"""Whole games played by following `explore`, by a player who starts out knowing only the cards that show.

python -m benchmarks.exploring [--rules R] [--draw-rule D] [--layout L] [--share S] [--first N] [--deals N]

With --share, the aim is that share of each deal's most points under the scoring `microsoft`.
"""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from math import ceil
from statistics import fmean, median, quantiles
from typing import Any, NamedTuple

from caddie.solver import Game, Position, Rules, explore, read_game, solve
from caddie.solver.game.cards import FACE_DOWN

from .common import latencies, report


class Led(NamedTuple):
    is_solved: bool
    moves: int
    undos: int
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


def follow(rules: Rules, share: float | None, number: int) -> Led:
    game = read_game(number, rules=rules)
    aim: dict[str, Any] = {}
    if share is not None:
        aim = {"scoring": "microsoft", "target": ceil(share * (solve(game, scoring="microsoft").points or 0))}
    known, moves, undos, seconds = game.start.as_seen(), 0, 0, []
    while True:
        asked, started = Game(known, rules, game.moves), time.process_time()
        reply = explore(asked, **aim)
        seconds.append(time.process_time() - started)
        game = Game(game.start, rules, game.moves[: len(game.moves) - reply.undo] + reply.solution)
        known, moves, undos = with_cards_seen(known, game), moves + len(reply.solution), undos + reply.undo
        if reply.status != "look":
            break
    if (reply.status == "solved") != (share is not None or solve(Game(game.start, rules)).solvable):
        raise SystemExit(f"Deal {number} is not {reply.status}.")
    return Led(reply.status == "solved", moves, undos, seconds)


def spread(counts: list[int]) -> str:
    tenth = f", nine in ten within {quantiles(counts, n=10)[-1]:.0f}" if len(counts) >= 100 else ""
    return f"median {median(counts):.0f}, mean {fmean(counts):.1f}{tenth}, worst {max(counts)}"


def report_games(games: list[Led]) -> None:
    if solved := [game for game in games if game.is_solved]:
        report(f"  Moves and undos in {len(solved):,} games won", spread([game.moves + game.undos for game in solved]))
        report("    of which undos", spread([game.undos for game in solved]))
        report("    won with no undo", f"{fmean(not game.undos for game in solved):.1%}")
    if lost := [game.moves + game.undos for game in games if not game.is_solved]:
        report(f"  Moves and undos in {len(lost):,} games proven impossible", spread(lost))
    report("  A reply", latencies([each for game in games for each in game.seconds]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", default="tripeaks")
    parser.add_argument("--draw-rule")
    parser.add_argument("--layout")
    parser.add_argument("--share", type=float)
    parser.add_argument("--first", type=int, default=1)
    parser.add_argument("--deals", type=int, default=1000)
    asked = parser.parse_args()
    rules = read_game(1, rules=asked.rules, draw_rule=asked.draw_rule, layout=asked.layout).rules
    aim = "a clear table" if asked.share is None else f"{asked.share:.0%} of the most points"
    report("Following explore", f"{rules.name}, {rules.draw_rule}, to {aim}")
    with ProcessPoolExecutor() as pool:
        numbers = range(asked.first, asked.first + asked.deals)
        report_games(list(pool.map(partial(follow, rules, asked.share), numbers, chunksize=10)))


if __name__ == "__main__":
    main()
