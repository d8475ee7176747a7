from collections import Counter

import pytest

from caddie.solver import Game, Rating, peek, rate, read_game, run_batch, simulate, solve
from caddie.solver.engines.styles import PLAYERS
from caddie.solver.game.catalogue import DRAW_RULES, RULE_SETS
from caddie.solver.questions.grading import RATING_VERSION


def test_there_is_one_rating_and_by_default_the_skilled_player_gives_it():
    rating = rate(read_game(2))
    assert rating == rate(read_game(2), "skilled")
    for batch in run_batch(deals=[2], include="rating"), run_batch(find={"count": 1}):
        [row] = batch.rows
        assert (row["rating_version"], row["difficulty_score"]) == (RATING_VERSION, rating.difficulty_score)


@pytest.mark.parametrize("draw_rule", ["any-time", "when-stuck"])
def test_critical_moves_are_those_where_a_slip_loses(draw_rule):
    game = read_game(2, rules="golf-c", draw_rule=draw_rule)
    line = solve(game).solution
    before = (Game(game.start, game.rules, line[:index]) for index in range(len(line)))
    assert rate(game).critical_moves == sum(not all(o.solvable for o in peek(step).options) for step in before)


def test_a_rating_is_repeatable():
    game = read_game(2, rules="golf-c")
    ratings = [rate(game, player) for player in PLAYERS]
    assert [(each.difficulty, each.difficulty_score, each.player_win_rate) for each in ratings] == [
        ("easy", 34.3, 0.383),
        ("easy", 33.0, 0.508),
        ("easy", 30.7, 0.727),
    ]
    assert [each.player_win_rate for each in ratings] == [simulate(game, player).win_rate for player in PLAYERS]
    assert rate(read_game(1), "casual") == Rating(
        False, None, RATING_VERSION, 0.0, 6, 0, None, player="casual", difficulty_score=100
    )


@pytest.mark.parametrize("draw_rule", DRAW_RULES)
@pytest.mark.parametrize("rules", [name for name, game in RULE_SETS.items() if game.layout.longest_stock])
def test_no_band_holds_over_35_per_cent(rules, draw_rule):
    found = run_batch(find={"count": 250}, rules=rules, draw_rule=draw_rule, player="skilled")
    assert max(Counter(row["difficulty"] for row in found).values()) <= 0.35 * 250


def test_deals_that_are_never_won_are_still_ordered():
    found = run_batch(find={"count": 200}, rules="golf-a", player="skilled")
    scores = [row["difficulty_score"] for row in found if not row["player_win_rate"]]
    assert len(set(scores)) > len(scores) / 2 > 25


@pytest.mark.parametrize("game", [{"rules": "tripeaks"}, {"rules": "golf-c", "layout": "8x3"}], ids=str)
def test_a_deal_that_the_novice_wins_nine_times_in_ten_is_easy_for_all(game):
    for row in run_batch(find={"count": 10, "win_rate": [0.89, 0.95]}, player="novice", **game):
        assert {rate(read_game(row["deal"], **game), player).difficulty for player in PLAYERS} == {"easy"}


def test_a_game_keeps_its_bands_with_another_stock():
    ratings = [rate(read_game(8, rules="tripeaks", layout={"stock": stock}), "skilled") for stock in (23, 22)]
    assert [(each.difficulty, each.difficulty_score) for each in ratings] == [("hard", 44.9)] * 2


def test_a_level_with_unknown_cards_is_rated_over_its_deals():
    table = read_game(7, rules="tripeaks").start.to_json()
    games = [read_game(position=table | {"stock": stock}, rules="tripeaks") for stock in (23, 14)]
    easier, harder = ratings = list(map(rate, games))
    assert easier.difficulty_score < harder.difficulty_score < 100
    for game, rating in zip(games, ratings, strict=True):
        assert (rating.solvable, rating.cards_left, rating.stock_left) == (None, None, None)
        assert rating.player_win_rate == simulate(game, "skilled").win_rate
        assert run_batch(deals=[game], include="rating").rows[0]["difficulty_score"] == rating.difficulty_score
    hopeless = rate(read_game(position=table | {"stock": 1}, rules="tripeaks"))
    assert (hopeless.solvable, hopeless.difficulty, hopeless.critical_moves) == (None, "expert", None)
