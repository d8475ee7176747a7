"""TriPeaks, Black Hole, All in a Row and drawn layouts: known answers, and brute force."""

import json
import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from pysol_cards.cards import CardRenderer, createCards
from pysol_cards.random import shuffle
from pysol_cards.random_base import RandomBase

from caddie.solver import (
    Game,
    Rules,
    TooHardError,
    hint,
    peek,
    rate,
    read_game,
    review,
    simulate,
    solve,
    solve_many,
    solve_range,
    verify,
)
from caddie.solver.engines import records
from caddie.solver.engines.allowance import Allowance
from caddie.solver.engines.checks import breadth_first
from caddie.solver.engines.engine import engine_for
from caddie.solver.engines.general import hints, weights
from caddie.solver.engines.tuned.any_layout.engine import AnyLayoutEngine
from caddie.solver.engines.view import View
from tests.support import any_layout
from tests.support.builds import on_each_build
from tests.support.data import DATA
from tests.support.engines import best_scores, plenty, second_opinions, verdicts

KNOWN = json.loads((DATA / "family.json").read_text())
DOUBLE_GOLF = {"columns": 9, "rows": 7, "decks": 2}


def by_place(answer, value):
    return {"draw" if each.move.place is None else str(each.move.place): value(each) for each in answer.options}


def test_deals_are_those_of_pysolfc():
    for known in KNOWN["deals"]:
        assert read_game(known["deal"], rules=known["rules"]).position.to_json() == known["position"]


@pytest.mark.parametrize("number", [1, 31999, 32001, 10**15])
def test_two_decks_are_shuffled_as_pysol_cards_does(number):
    shuffled = shuffle(createCards(2), number, RandomBase.DEALS_PYSOLFC)
    dealt = read_game(f"pysolfc:{number}", layout=DOUBLE_GOLF).position
    ours = [str(card) for card in (*dealt.by_slot, *dealt.waste, *dealt.stock)]
    assert ours == [CardRenderer(True).to_s(card) for card in reversed(shuffled)]


@pytest.mark.parametrize("name", KNOWN["scores"])
def test_known_scores(name):
    results = solve_range(1, 40, name)
    assert (results.cards_left - results.stock_left).tolist() == KNOWN["scores"][name]
    for number, score in enumerate(KNOWN["scores"][name][:12], 1):
        game = read_game(number, rules=name)
        assert verify(game, solve(game).solution).cards_left == max(score, 0)
        assert verify(game).checked_by == ("independent-search" if score > 0 else "replay")


def test_known_layouts():
    for known in KNOWN["layouts"]:
        game = read_game(**{name: value for name, value in known.items() if name != "moves"})
        found = by_place(peek(game), lambda each: {"cards_left": each.cards_left, "stock_left": each.stock_left})
        assert found == known["moves"]


def test_known_endings_are_exact():
    for known in KNOWN["endings"]:
        answer = hint(read_game(position=known["position"], rules="tripeaks"))
        assert answer.exact
        assert by_place(answer, lambda each: each.win_chance) == pytest.approx(known["win_chance"], abs=2e-6)


@settings(max_examples=200)
@given(any_layout.games())
def test_every_engine_agrees_with_brute_force(game):
    cards, draws = any_layout.brute_force(game)
    score, rules = cards or draws - len(game.position.stock), game.rules
    best = solve(game)
    assert (best.cards_left or -best.stock_left) == score
    assert [move.action for move in best.solution].count("draw") == draws
    record, frame = records.to_record(game.position, rules), records.frame_of(rules.table)
    assert breadth_first.score(record, frame, rules, plenty()) == second_opinions(record, rules)[0] == score
    engine = AnyLayoutEngine(rules)  # Golf's own kernel would take the small columns.
    assert set(on_each_build(engine.scores, record, plenty())) == {score.to_bytes(signed=True)}
    assert set(on_each_build(engine.verdicts, record, plenty())) == {bytes([score > 0])}


@pytest.mark.parametrize(
    "rules",
    [
        Rules("black-hole", layout={"columns": 8, "rows": 3, "stock": 4}),
        Rules("golf-c", layout={"columns": 14, "rows": 2, "stock": 0}),
        Rules("all-in-a-row", layout={"columns": 8, "rows": 4, "stock": 0, "decks": 2}),
        Rules("golf-a", layout={"columns": 8, "rows": 3, "jokers": 2, "stock": 8}),
        Rules("tripeaks"),
        Rules("tripeaks", "when-stuck"),
        Rules(layout={"columns": 7, "rows": 4, "decks": 2, "jokers": 4, "stock": 40}),
    ],
    ids=lambda rules: json.dumps(rules.to_json()),
)
def test_games_too_large_for_one_beam_agree_with_the_second_opinion(rules):
    games = [read_game(number, rules=rules) for number in range(1, 26)]
    games = [game.after(*game.legal_moves()[: index % 2]) for index, game in enumerate(games)]
    packed = b"".join(records.to_record(game.position, rules) for game in games)
    expected = second_opinions(packed, rules)
    assert best_scores(packed, rules) == expected
    assert [(best := solve(game)).cards_left or -best.stock_left for game in games] == expected


def test_late_black_hole_positions_agree_with_the_second_opinion():
    chooser, found = random.Random(1), []
    for number in range(2, 120):
        game = read_game(number, rules="black-hole")
        game = game.after(*solve(game).solution[: chooser.randint(18, 30)])
        game = game.after(*game.legal_moves()[-1:])
        record = records.to_record(game.position, game.rules)
        found.append(verdicts(record, game.rules)[0])
        assert found[-1] == (second_opinions(record, game.rules)[0] > 0)
    assert 20 < sum(found) < 100


@settings(max_examples=150)
@given(any_layout.games(most_slots=6, stocks=(0, 1, 2, 3), most_unseen=2))
def test_exact_hints_agree_with_brute_force(game):
    answer = hint(game)
    assert answer.exact
    assert {each.move.place: each.win_chance for each in answer.options} == pytest.approx(
        any_layout.win_chances(game), abs=1e-5
    )


def test_golf_s_hint_kernels_take_a_long_stock():
    game = read_game(position={"columns": [["9S", "KD"], ["2C"]], "waste": "5H", "stock": 20}, layout="2x2")
    seen = [card for card in read_game(1).start.stock + sum(read_game(1).start.columns, ()) if card.rank in range(4, 8)]
    others = [card for card in sum(read_game(1).start.columns, ()) if card.rank in (9, 11, 13) and card.suit in "CH"]
    waste = tuple(dict.fromkeys([*others, *seen]))
    game = Game(replace(game.start, waste=waste), game.rules)
    [(chance, _)] = hints.exactly(View.of(game.position, game.rules), 10**7, 10**12, None, plenty())
    assert [hint(game, effort).options[0].win_chance for effort in ("fast", "deep")] == pytest.approx(
        [chance] * 2, abs=0.03
    )


@pytest.mark.parametrize("layout", [None, {"columns": 7, "rows": 5, "face_down": list(range(28)), "jokers": 2}])
def test_a_hint_knows_nothing_that_is_hidden(layout):
    game = read_game(3, rules="tripeaks", layout=layout)
    for move in solve(game).solution[:24]:
        blind = Game(game.position.as_seen(), game.rules)
        assert hint(game, "fast") == hint(blind, "fast")
        game = game.after(move)


def test_estimates_are_not_clairvoyant():
    # After a draw both sixes may fit, and a player who saw under them would choose better.
    layout = {"covered_by": [[2], [3], [], []], "face_down": [0, 1], "stock": 1}
    game = read_game(
        position={"slots": ["??", "??", "6C", "6D"], "waste": "5H", "stock": 1}, rules="golf-b", layout=layout
    )
    view = View.of(game.position, game.rules)
    exact, ahead = (
        hints.exactly(view, 10**6, 10**9, None, plenty()),
        hints.look_ahead(view, weights.read(), 3, 10**9, 0, plenty()),
    )
    assert [chance for chance, _ in ahead] == pytest.approx([chance for chance, _ in exact], abs=1e-5)


def test_a_game_with_nothing_hidden_has_exact_hints():
    game = read_game(3, rules="black-hole")
    assert hint(game).exact
    assert by_place(hint(game), lambda each: each.win_chance) == by_place(peek(game), lambda each: each.solvable)


def test_a_review_and_a_rating_of_each_game():
    for name in "tripeaks", "black-hole", "all-in-a-row":
        game = start = read_game(4, rules=name)
        while game.legal_moves():
            game = game.after(game.legal_moves()[-1])
        steps = review(game).steps
        assert [step.after.cards_left for step in steps] == [
            solve(start.after(*game.moves[: made + 1])).cards_left for made in range(len(steps))
        ]
        assert rate(start).difficulty
        assert 0 < rate(start).critical_moves <= len(solve(start).solution)


def test_the_model_player_does_not_look_under_cards():
    face_up = {"covered_by": Rules("tripeaks").table.covered_by, "face_down": []}
    blind, seeing = (
        sum(simulate(read_game(n, rules="tripeaks", layout=layout), "skilled", 50).win_rate for n in range(1, 400))
        for layout in (None, face_up)
    )
    assert seeing > 1.05 * blind


def test_past_the_limit_there_is_no_answer():
    game = read_game(1, layout=DOUBLE_GOLF)
    record = records.to_record(game.position, game.rules)
    with pytest.raises(TooHardError, match="10,000 states"):
        engine_for(game.rules).scores(record, Allowance(10_000))
    with pytest.raises(TooHardError):
        engine_for(game.rules).second_opinions(record, Allowance(10_000))
    results = solve_many([game, read_game(2, rules="black-hole")], max_states=10)
    assert (results.too_hard.tolist(), results.solvable.tolist()) == ([True, False], [None, True])


@pytest.mark.parametrize("layout", ["6x5", {"columns": 7, "rows": 5, "decks": 2, "jokers": 4, "stock": 64}])
def test_small_columns_use_the_columns_engine(layout, monkeypatch):
    monkeypatch.setattr("caddie.solver.engines.tuned.any_layout.engine.searchers", None)
    assert solve(read_game(2, layout=layout)).solvable
