"""Fair hints for a player who plays for points."""

import json
import random
from dataclasses import replace
from functools import cache
from itertools import pairwise
from statistics import fmean

import pytest

from caddie.solver import Card, Game, Move, TooHardError, hint, peek, read_game, simulate, verify
from caddie.solver.formats.answers import reply
from caddie.solver.formats.scorings import as_scoring
from caddie.solver.game.state import count_points
from caddie.solver.game.tracing import table_after
from tests.support.services import caddie
from tests.support.special_levels import played_at_random, special_game

SCORINGS = ["microsoft", "windows", "aisleriot", "pysolfc", {"run": [5, -2], "draw": 3, "win": 40, "stock_card": 9}]


@cache
def worth(position, rules, scoring, earned):
    """By plain recursion on the referee, in an open level with an endless pack. A player may stop."""
    moves = Game(position, rules).legal_moves()
    return max([earned.points, *(worth_after(position, rules, scoring, earned, move) for move in moves)])


def worth_after(position, rules, scoring, earned, move):
    moves = [Move("draw", None, Card(rank)) for rank in range(1, 14)] if move.action == "draw" else [move]
    afters = [
        (table_after(position, [each]).position(), count_points(scoring, position, [each], earned)) for each in moves
    ]
    return fmean(worth(forgetful(after), rules, scoring, own) for after, own in afters)


def forgetful(position):
    return replace(position, waste=position.waste[-1:], counters=position.counters._replace(cleared=()))


@pytest.mark.parametrize("scoring", SCORINGS, ids=str)
def test_small_endings_have_their_exact_expected_points(scoring):
    games = (played_at_random(special_game(seed, 6, 2), seed, seed % 3) for seed in range(250))
    endless = [game for game in games if game.rules.table.is_endless and not game.rules.table.face_down]
    assert len(endless) > 20
    for game in endless:
        advice, read = hint(game, "exact", scoring=scoring), as_scoring(scoring)
        earned = count_points(read, game.start, game.moves)
        right = [worth_after(game.position.as_seen(), game.rules, read, earned, each.move) for each in advice.options]
        assert [each.expected_points for each in advice.options] == pytest.approx(right, abs=0.011)
        assert advice.exact
        assert all(better > worse - 0.011 for better, worse in pairwise(right))
        assert (advice.best is None) == (not right or right[0] < earned.points - 0.005)


def test_a_draw_from_a_pack_counts_the_cards_that_have_gone():
    game = read_game(position={"columns": [["8S"]], "waste": ["7C", "7D", "2C"], "stock": 1})
    [draw] = hint(game, scoring={"run": [480]}).options
    assert draw.expected_points == 480 * 6 / 48


def test_with_nothing_hidden_the_points_are_the_proven_ones():
    game = read_game(2, rules="black-hole")
    game = game.after(game.legal_moves()[0])
    advice, proven = hint(game, scoring="windows"), peek(game, scoring="windows")
    assert advice.exact
    assert {each.move: each.expected_points for each in advice.options} == {e.move: e.points for e in proven.options}


def test_a_position_with_its_points_and_run_is_hinted_as_its_moves_are(app):
    game = read_game(2, rules="tripeaks", moves="draw draw KS")
    joined = Game(game.position, game.rules)
    assert hint(joined, scoring="windows", points=-9, run=1) == hint(game, scoring="windows")
    board = json.dumps(game.position.to_json())
    asked = {"rules": "tripeaks", "scoring": "windows", "board": board, "points": -9, "run": 1}
    assert app.http.get("/v1/hint", params=asked).json() == reply(game, hint(game, scoring="windows"))
    for change, field in ({"scoring": None}, "scoring"), ({"run": 2}, "run"), ({"peek": True}, "points"):
        assert app.http.post("/v1/hint", json=asked | change).json()["field"] == field


def test_an_estimate_stops_where_going_on_would_cost_points():
    game, scoring = read_game(3, rules="tripeaks"), {"run": [10], "draw": -1000}
    first = hint(game, scoring=scoring)
    assert not first.exact
    assert 10 <= first.options[0].expected_points < 100
    assert -1000 < first.options[-1].expected_points < -900
    while (advice := hint(game, scoring=scoring)).best:
        game = game.after(advice.best)
    assert {move.action for move in game.moves} == {"play"}


def test_it_sees_no_hidden_card():
    game = read_game(3, rules="tripeaks")
    hidden = [*game.start.slots[:18], *game.start.stock]
    random.Random(1).shuffle(hidden)
    other = replace(game.start, slots=(*hidden[:18], *game.start.slots[18:]), stock=tuple(hidden[18:]))
    first, *others = (hint(each, scoring="microsoft") for each in (game, game.as_seen(), Game(other, game.rules)))
    assert others == [first, first]
    assert not first.exact
    with pytest.raises(TooHardError):
        hint(game, "exact", scoring="microsoft")


def test_following_it_earns_what_it_states_and_more_than_the_skilled_player():
    stated, earned, skilled = [], [], []
    for number in range(1, 41):
        game = start = read_game(number, rules="tripeaks")
        stated.append(hint(game, "fast", scoring="microsoft").options[0].expected_points)
        while moves := game.legal_moves():
            game = game.after(hint(game, "fast", scoring="microsoft").best if moves[1:] else moves[0])
        earned.append(verify(start, game.moves, scoring="microsoft").points)
        skilled.append(simulate(start, "skilled", 100, scoring="microsoft").points["mean"])
    assert fmean(earned) > 1.05 * fmean(skilled)
    assert fmean(earned) == pytest.approx(fmean(stated), rel=0.2)


def test_every_way_of_asking_gives_the_same_hint_and_the_cache_tells_them_apart(app):
    for scoring, moves in (None, "draw"), ("windows", "draw"), ("aisleriot", "draw"), ("windows", "draw draw KS"):
        asked = {"deal": 2, "rules": "tripeaks", "moves": moves}
        expected = reply(read_game(**asked), hint(read_game(**asked), scoring=scoring))
        assert ("expected_points" in expected["options"][0]) == bool(scoring)
        assert app.http.post("/v1/hint", json=asked | {"scoring": scoring}).json() == expected
    flags = "hint", 2, "--rules", "tripeaks", "--moves", moves, "--scoring", scoring
    assert json.loads(caddie(*flags, "--json").stdout) == expected
    assert "Expected points" in caddie(*flags).stdout
    assert "peek" in caddie(*flags, "--goal", "winning-points").stderr
