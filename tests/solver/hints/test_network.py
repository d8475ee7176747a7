"""Hints from the network: against exact values, in whole games, and how they are learnt."""

import random
from dataclasses import replace
from functools import cache
from statistics import fmean

import pytest

from caddie.solver import Game, Rules, hint, read_game
from caddie.solver.engines.general import hints, move_values, weights
from caddie.solver.engines.view import View
from tests.support.builds import on_each_build
from tests.support.engines import plenty

ANY_WORK = 10**12
SPECIALS = {
    "stock": 13,
    "hand": ["JOKER"],
    "streak": {"every": 4, "adds": {"stock": 1}},
    "specials": {"2": {"bomb": 5}, "5": {"leaves": "tap", "clears": [6, 7]}, "11": {"locked_by": [17]}},
}
GAMES = {
    "tripeaks": Rules("tripeaks"),
    "when-stuck": Rules("tripeaks", "when-stuck"),
    "face up": Rules("golf-b", layout={"columns": 9, "rows": 3, "stock": 16}),
    "dead kings": Rules("golf-a", layout={"columns": 8, "rows": 3, "face_down": "covered", "jokers": 2, "stock": 19}),
    "endless": Rules("tripeaks", layout={"decks": "endless"}),
    "special cards": Rules("tripeaks", layout=SPECIALS),
}


def view_of(game):
    return View.of(game.position, game.rules)


def look_ahead(view, depth, work=ANY_WORK, race_work=0, learnt=None):
    return hints.look_ahead(view, learnt or weights.read(), depth, work, race_work, plenty())


@cache
def positions(number, rules, slips=0.0):
    """Those of a game that follows the network, but for that share of random moves."""
    game, chooser = read_game(number, rules=rules), random.Random(number)
    played = [game]
    while moves := game.legal_moves():
        move = chooser.choice(moves)
        if len(moves) > 1 and chooser.random() >= slips:
            worths = [chance - cards / 500 for chance, cards in look_ahead(view_of(game), 0)]
            move = moves[worths.index(max(worths))]
        played.append(game := Game(game.after(move).position, rules))
    return played


@cache
def endings(rules, *, forgotten=False):
    """Views with their exact values, where the game is still open."""
    found = []
    for number in range(1, 61):
        for game in positions(number, rules, slips=0.03):
            position = replace(game.position, waste=game.position.waste[-1:]) if forgotten else game.position
            if 3 <= position.cards_left <= 7 and len(position.stock) <= (2 if forgotten else 3):
                view = View.of(position, rules)
                values = hints.exactly(view, 10_000, ANY_WORK, None, plenty())
                if values and 0.02 < max(values)[0] < 0.98:
                    found.append((view, values))
                    break
    assert len(found) > 5
    return found


def mean_errors(known, depth, learnt=None):
    """Of the chances, and of the cards left."""
    pairs = [
        pair for view, values in known for pair in zip(look_ahead(view, depth, learnt=learnt), values, strict=True)
    ]
    return [fmean(abs(ours[part] - exact[part]) for ours, exact in pairs) for part in range(2)]


@pytest.mark.parametrize(("name", "forgotten"), [*((name, False) for name in GAMES), ("tripeaks", True)])
def test_estimates_are_near_exact_values_and_nearer_with_depth(name, forgotten):
    known = endings(GAMES[name], forgotten=forgotten)
    (at_once, _), (normal, cards), (deep, _) = (mean_errors(known, depth) for depth in range(3))
    assert deep < normal < at_once < 0.08
    assert normal < 0.04
    assert cards < 0.18


def test_trial_games_bring_a_chance_nearer_to_the_exact_one():
    guessed, tried = [], []
    for view, values in endings(GAMES["special cards"]):
        exact, place = max(values)[0], values.index(max(values))
        guessed.append(abs(look_ahead(view, 0)[place][0] - exact))
        [chance] = set(on_each_build(try_out, view, place, ANY_WORK))
        tried.append(abs(chance - exact))
    assert fmean(tried) < fmean(guessed) / 3


def test_trial_games_with_little_work_stay_near_the_estimate():
    view = view_of(read_game(1, rules=GAMES["special cards"]))
    assert try_out(view, 0, 100_000) == pytest.approx(look_ahead(view, 0)[0][0], abs=0.05)
    assert try_out(view, 0, 100_000) != try_out(view, 0, ANY_WORK)


def try_out(view, place, work):
    return hints.try_out(view, weights.read(), place, 40, 1, work, plenty())


def test_following_the_network_wins_as_often_as_it_says():
    games = [positions(number, rules) for rules in GAMES.values() for number in range(1001, 1041)]
    won = fmean(not game[-1].position.cards_left for game in games)
    assert won > 0.45
    assert fmean(hint(game[0], "fast").options[0].win_chance for game in games) == pytest.approx(won, abs=0.07)


@pytest.mark.parametrize(
    ("name", "renamed"),
    [
        ("tripeaks", lambda rank: rank % 13 + 1),
        ("tripeaks", lambda rank: 14 - rank),
        ("face up", lambda rank: 14 - rank),
    ],
)
def test_ranks_that_are_turned_or_reversed_change_no_value(name, renamed):
    for view in map(view_of, positions(5, GAMES[name])):
        unseen = {renamed(rank): cards for rank, cards in enumerate(view.unseen[:13], 1)}
        record = bytes(rank and renamed(rank) for rank in view.record)
        other = replace(view, record=record, unseen=bytes([*map(unseen.get, range(1, 14)), 0]))
        assert sum(look_ahead(other, 0), ()) == pytest.approx(sum(look_ahead(view, 0), ()), abs=1e-3)


def test_covers_that_others_imply_change_no_value():
    columns, stacked = (
        {"covered_by": [list(range(slot + 8, 32, 8))[:most] for slot in range(32)], "face_down": []} for most in (1, 3)
    )
    assert hint(read_game(3, rules="golf-c", layout=columns)) == hint(read_game(3, rules="golf-c", layout=stacked))


@pytest.mark.parametrize("name", GAMES)
def test_every_build_gives_the_same_digits(name):
    for view in map(view_of, positions(6, GAMES[name])[::4]):
        assert len(set(map(tuple, on_each_build(look_ahead, view, 1)))) == 1


def test_a_depth_that_takes_too_much_work_gives_way_to_a_lower_one():
    view = view_of(read_game(3, rules="tripeaks"))
    by_depth = [look_ahead(view, depth) for depth in range(3)]
    by_work = [look_ahead(view, 2, 10_000 * 2**doubling) for doubling in range(14)]
    depths = list(map(by_depth.index, by_work))
    assert depths == sorted(depths)
    assert set(depths) == {0, 1, 2}


def test_only_moves_in_a_close_race_are_valued_further_ahead():
    raced = []
    for view in map(view_of, positions(8, GAMES["tripeaks"])):
        for ours, near, far in zip(
            look_ahead(view, 0, race_work=ANY_WORK), look_ahead(view, 0), look_ahead(view, 1), strict=True
        ):
            assert ours in (near, far)
            raced.append(ours != near)
    assert 0.1 < fmean(raced) < 0.7


@pytest.mark.parametrize(
    ("deal", "layout"),
    [
        (218, {"columns": 13, "rows": 3, "stock": 1}),
        (2505, {"columns": 13, "rows": 3, "stock": 2, "hand": ["JOKER"]}),
        (294, {"columns": 14, "rows": 2, "stock": 1, "hand": ["JOKER"], "specials": {"27": {"bomb": 6}}}),
        (2994, {"columns": 20, "rows": 1, "stock": 2, "hand": ["JOKER"], "specials": {"19": {"bomb": 6}}}),
    ],
)
def test_a_win_that_needs_no_draw_is_not_missed(deal, layout):
    game = read_game(deal, rules="tripeaks", layout=layout)
    while (advice := hint(game)).best:
        assert advice.options[0].win_chance == 1
        game = game.after(advice.best)
    assert not game.position.cards_left


def test_a_run_that_clears_the_table_beats_any_estimate():
    position = {"columns": [["9C", "8C"], ["7D"], ["6D"], [], [], [], [], []], "waste": "5H", "stock": 40}
    game = read_game(position=position, layout={"columns": 8, "rows": 2, "decks": 2, "stock": 40})
    advice = hint(game)
    assert not advice.exact
    assert [(str(each.move), each.win_chance == 1) for each in advice.options] == [("6D", True), ("draw", False)]


def test_few_exact_searches_are_wasted_or_missed():
    budget, tries = move_values.BUDGETS["fast"], []
    for rules in GAMES.values():
        for view in (view_of(game) for number in range(1001, 1011) for game in positions(number, rules)):
            if view.moves and view.has_hidden_cards and view.stock <= 6 and view.cards <= 12:
                finishes = bool(hints.exactly(view, budget.exact_states, budget.exact_work, None, plenty()))
                tries.append((move_values.likely_states(view) <= budget.exact_states, finishes))
    assert fmean(finishes for is_tried, finishes in tries if is_tried) > 0.8
    assert fmean(is_tried for is_tried, finishes in tries if finishes) > 0.7


def test_the_kernel_refuses_what_does_not_add_up():
    view = view_of(read_game(1, rules="tripeaks"))
    with pytest.raises(ValueError, match="bytes of weights"):
        look_ahead(view, 0, learnt=weights.aligned([0.0]))
    with pytest.raises(ValueError, match="do not add up"):
        look_ahead(replace(view, unseen=bytes([1] * 14)), 0)


@pytest.mark.soak
def test_self_play_learns_and_can_be_repeated():
    from benchmarks.train.learning import Stage, train  # It needs a compiler.

    known, untaught = endings(GAMES["tripeaks"], forgotten=False), train([Stage(500, 0.01, 0.3)], 1)
    assert untaught.tolist() == train([Stage(500, 0.01, 0.3)], 1).tolist()
    assert mean_errors(known, 0, untaught.data)[0] > 0.2
    assert mean_errors(known, 0, train([Stage(30_000, 0.01, 0.3)], 1).data)[0] < 0.14
