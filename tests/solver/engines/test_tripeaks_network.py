"""TriPeaks hints from the network: against exact values, in whole games, and how they are learnt."""

import random
from array import array
from dataclasses import replace
from functools import cache
from statistics import fmean

import pytest

from caddie.solver import Game, Rules, hint, read_game
from caddie.solver.engines.allowance import HINT_WORK
from caddie.solver.engines.builds import load
from caddie.solver.engines.core import cpu
from caddie.solver.engines.engine import engine_for
from caddie.solver.engines.general import hints
from caddie.solver.engines.tuned.any_layout import move_values, network
from caddie.solver.engines.tuned.any_layout.weights import weights_for
from caddie.solver.engines.view import EFFORTS, View
from caddie.solver.game.catalogue import DRAW_RULES, TRIPEAKS
from tests.support.engines import plenty

ANY_WORK = 10**12
PEAKS = {"covered_by": TRIPEAKS.covered_by, "face_down": TRIPEAKS.face_down}


def view_of(game):
    return View.of(game.position, game.rules)


def look_ahead(view, depth, weights=None):
    return network.look_ahead(weights or weights_for(view.rules), view, depth, ANY_WORK, plenty())


@cache
def positions(number, rules, slips=0.0):
    """Those of a game that follows `fast` hints, but for that share of random moves."""
    game, chooser = read_game(number, rules=rules), random.Random(number)
    played = [game]
    while moves := game.legal_moves():
        move = chooser.choice(moves) if len(moves) == 1 or chooser.random() < slips else hint(game, "fast").best
        played.append(game := Game(game.after(move).position, game.rules))
    return played


@cache
def endings(draw_rule, *, forgotten=False):
    """Views with their exact values, where the game is still open."""
    found = []
    for number in range(1, 300):
        for game in positions(number, Rules("tripeaks", draw_rule), slips=0.1):
            position = replace(game.position, waste=game.position.waste[-1:]) if forgotten else game.position
            if 3 <= position.cards_left <= 7 and len(position.stock) <= (2 if forgotten else 5):
                view = View.of(position, game.rules)
                values = hints.exactly(view, 30_000, ANY_WORK, None, plenty())
                if values and 0.02 < max(values)[0] < 0.98:
                    found.append((view, values))
                    break
    assert len(found) > 30
    return found


def mean_errors(known, depth, weights=None):
    """Of the chances, and of the cards left."""
    pairs = [pair for view, values in known for pair in zip(look_ahead(view, depth, weights), values, strict=True)]
    return [fmean(abs(ours[part] - exact[part]) for ours, exact in pairs) for part in range(2)]


@pytest.mark.parametrize("forgotten", [False, True])
@pytest.mark.parametrize("draw_rule", DRAW_RULES)
def test_estimates_are_near_exact_values_and_nearer_with_depth(draw_rule, forgotten):
    errors = [mean_errors(endings(draw_rule, forgotten=forgotten), depth) for depth in range(3)]
    (fast, _), (normal, cards), (deep, _) = errors
    assert deep < normal < fast < 0.045
    assert normal < 0.035
    assert cards < 0.12


@pytest.mark.parametrize(("draw_rule", "least_wins"), [("any-time", 0.58), ("when-stuck", 0.55)])
def test_following_hints_wins_as_often_as_they_say(draw_rule, least_wins):
    games = [positions(number, Rules("tripeaks", draw_rule)) for number in range(1001, 1301)]
    won = fmean(not game[-1].position.cards_left for game in games)
    assert won > least_wins
    assert fmean(hint(game[0], "fast").options[0].win_chance for game in games) == pytest.approx(won, abs=0.06)


def test_turning_every_rank_by_one_changes_no_value():
    for view in map(view_of, positions(5, Rules("tripeaks"))):
        record = bytes(rank and rank % 13 + 1 for rank in view.record)
        turned = replace(view, record=record, unseen=view.unseen[12:13] + view.unseen[:12] + view.unseen[13:])
        assert sum(look_ahead(turned, 0), ()) == pytest.approx(sum(look_ahead(view, 0), ()), abs=1e-4)


def test_every_build_gives_the_same_digits():
    builds = [load(network.__name__, each) for each in cpu.instruction_sets()]
    for view in map(view_of, positions(6, Rules("tripeaks"))):
        for build in builds:
            assert build.look_ahead(weights_for(view.rules), view, 1, ANY_WORK, plenty()) == look_ahead(view, 1)


@pytest.mark.parametrize(
    ("rules", "is_learnt"),
    [
        (Rules("tripeaks", "when-stuck"), True),
        (Rules("tripeaks", opening="free"), True),
        (Rules("tripeaks", opening="draw-first"), True),
        (Rules("golf-c", layout=PEAKS | {"stock": 18, "name": "Short"}), True),
        (Rules("golf-b", layout=PEAKS), False),
        (Rules("tripeaks", layout=PEAKS | {"face_down": list(range(9))}), False),
        (Rules("tripeaks", layout=PEAKS | {"jokers": 1}), False),
        (Rules("tripeaks", layout=PEAKS | {"decks": 2, "stock": 23}), False),
    ],
)
def test_only_the_games_that_were_learnt_get_the_network(rules, is_learnt):
    assert bool(weights_for(rules)) == is_learnt
    game, allowance = read_game(4, rules=rules), plenty()
    chances = engine_for(rules).move_values(view_of(game), "normal", allowance).chances
    assert 0.1 < max(chances) < 0.95
    if is_learnt:
        assert chances == pytest.approx([chance for chance, _ in look_ahead(view_of(game), 1)], abs=0.0005)


@pytest.mark.parametrize("effort", EFFORTS)
def test_a_hint_keeps_within_its_work(effort):
    for view in map(view_of, positions(7, Rules("tripeaks", opening="free"))):
        engine_for(view.rules).move_values(view, effort, allowance := plenty())
        assert allowance.spent < HINT_WORK[effort]


def test_a_depth_that_takes_too_much_work_gives_way_to_a_lower_one(monkeypatch):
    game = read_game(3, rules="tripeaks")
    shallow = hint(game, "fast")
    assert hint(game, "deep") != shallow
    monkeypatch.setitem(move_values.BUDGETS, "deep", move_values.BUDGETS["deep"]._replace(estimate_work=1000))
    assert hint(game, "deep") == shallow


@pytest.mark.drill
def test_few_exact_searches_are_wasted_or_missed():
    tried = wasted = missed = finished = 0
    budget = move_values.BUDGETS["normal"]
    for view in (view_of(game) for number in range(401, 441) for game in positions(number, Rules("tripeaks"))):
        if view.moves and view.cards <= 8:
            is_tried = move_values.least_states(view) <= budget.exact_states
            finishes = bool(hints.exactly(view, budget.exact_states, budget.exact_work, None, plenty()))
            tried, finished = tried + is_tried, finished + finishes
            wasted, missed = wasted + (is_tried and not finishes), missed + (finishes and not is_tried)
    assert wasted < 0.15 * tried
    assert missed < 0.02 * finished


def test_the_kernel_refuses_what_its_weights_do_not_fit():
    view = view_of(read_game(1, rules="tripeaks"))
    with pytest.raises(ValueError, match="expected an array"):
        look_ahead(view, 0, array("f", [0.0]))
    for other in view_of(read_game(1, rules="black-hole")), replace(view, unseen=bytes([5] * 13 + [0])):
        with pytest.raises(ValueError, match="does not fit"):
            look_ahead(other, 0, weights_for(view.rules))


@pytest.mark.soak
def test_self_play_learns_and_can_be_repeated():
    from benchmarks.train.tripeaks import train  # It needs a compiler.

    rules, known = Rules("tripeaks"), endings("any-time", forgotten=False)
    assert (untaught := train(rules, 200)) == train(rules, 200)
    assert mean_errors(known, 0, untaught)[0] > 0.22
    assert mean_errors(known, 0, train(rules, 60_000))[0] < 0.16
