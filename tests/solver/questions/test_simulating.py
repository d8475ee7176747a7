from dataclasses import replace
from itertools import pairwise
from math import sqrt
from statistics import fmean

import pytest

from caddie.solver import Game, InputError, TooHardError, read_game, run_batch, simulate, solve, verify
from caddie.solver.engines.allowance import SECOND, Allowance
from caddie.solver.engines.samples import RATES
from caddie.solver.engines.spreads import stars_of
from caddie.solver.engines.styles import PLAYERS
from caddie.solver.game.catalogue import RULE_SETS
from caddie.solver.game.rules import RULE_FIELDS
from tests.support.data import deals, rows
from tests.support.special_levels import special_game

JOKERS = {"columns": 6, "rows": 4, "jokers": 3, "decks": 2, "stock": 14, "face_down": "covered"}
GAMES = [*({"rules": name} for name in RULE_SETS), {"layout": JOKERS}, {"opening": "draw-first"}, {"opening": "free"}]


@pytest.mark.parametrize("row", rows("novice"))
def test_the_novice_ends_as_often_as_is_exact(row):
    game = read_game(**{name: row[name] for name in ("deal", "position", *RULE_FIELDS) if name in row})
    played = simulate(game, "novice", 50_000)
    for exact, counts in (
        (row["cards_left"] | {"0": row["win_rate"]}, played.cards_left_histogram),
        (row["stock_left"], played.stock_left_histogram),
    ):
        for key in exact.keys() | counts.keys():
            chance = exact.get(key, 0)
            assert counts.get(key, 0) == pytest.approx(50_000 * chance, abs=3 + 4.5 * sqrt(50_000 * chance))


@pytest.mark.parametrize("player", PLAYERS)
@pytest.mark.parametrize("fields", GAMES, ids=str)
def test_no_player_beats_the_best_result_and_each_is_repeatable(fields, player):
    for number in range(1, 6):
        game = read_game(number, **fields)
        played, best = simulate(game, player, 50), solve(game)
        assert played == simulate(game, player, 50)
        assert sum(played.cards_left_histogram.values()) == played.games == 50
        assert min(map(int, played.cards_left_histogram)) >= best.cards_left
        assert max(map(int, played.stock_left_histogram), default=0) <= best.stock_left
        assert played.win_rate_ci95[0] <= played.win_rate <= played.win_rate_ci95[1]


@pytest.mark.parametrize("rules", ["golf-b", "golf-c", "tripeaks", "black-hole"])
def test_each_player_beats_the_one_before(rules):
    asked = {"range": {"first": 1, "count": 1500}, "rules": rules, "goal": "verdict", "keep": "summary"}
    asked["range"]["count"] //= 5 if rules == "black-hole" else 1
    played = [
        run_batch(**asked, include="simulation", player=each, games=100).summary["simulation"] for each in PLAYERS
    ]
    assert all(worse["win_rate"] * 1.1 < better["win_rate"] for worse, better in pairwise(played))


@pytest.mark.parametrize("player", PLAYERS)
def test_a_player_is_blind_to_hidden_cards(player):
    """One of two fours hides a three, so a player who peeked would always take that one first."""
    layout = {"covered_by": [[2], [3], [], []], "face_down": "covered", "stock": 0}
    stuck_at_once = []
    for hidden in ["3C", "KD"], ["KD", "3C"]:
        game = read_game(
            position={"slots": [*hidden, "4C", "4D"], "waste": ["5S"], "stock": []}, rules="golf-b", layout=layout
        )
        stuck_at_once.append(simulate(game, player).cards_left_histogram["3"])
    assert sum(stuck_at_once) == 1000


def test_points_are_those_of_a_replay_and_count_from_the_start():
    board, scoring = (
        "Talon: 9D KD\nFoundations: 5H\nTS 2C 3C 4S\n",
        {"run": [10, 20, 40], "draw": -3, "win": 500, "stock_card": 7},
    )
    earned = verify(read_game(board=board), "4S 3C 2C draw TS", scoring=scoring).points
    for moves in None, "4S", "4S 3C 2C draw", "4S 3C 2C draw TS":
        points = simulate(read_game(board=board, moves=moves), scoring=scoring).points
        assert points["min"] == points["p50"] == points["max"] == earned == 584


def test_a_player_who_takes_any_card_wins_the_deal_that_version_1_underrates():
    assert simulate(read_game(191, rules="tripeaks"), "novice").win_rate > 0.97


@pytest.mark.parametrize(
    ("asked", "field"),
    [
        ({"player": "expert"}, "player"),
        *(({"player": each}, "player") for each in (101, -1, True, "nan", [50])),
        ({"close": -1}, "close"),
        ({"games": 0}, "games"),
        ({"games": 10**7}, "games"),
        ({"games": True}, "games"),
    ],
)
def test_a_bad_option_is_named(asked, field):
    with pytest.raises(InputError) as caught:
        simulate(read_game(1), **asked)
    assert caught.value.field == field


def test_a_crowd_seldom_makes_a_deal_all_or_nothing():
    asked = deals(2000, rules="tripeaks", goal="verdict", include="simulation", games=250)
    skilled, casual = (
        [row["win_rate"] for row in run_batch(**asked, player=player) if row["solvable"]]
        for player in ("skilled", "casual")
    )
    assert fmean(skilled) >= 0.54
    assert fmean(not 0.05 <= rate <= 0.95 for rate in skilled) <= 0.45
    assert fmean(better <= worse - 0.1 for better, worse in zip(skilled, casual, strict=True)) <= 0.07


def test_wins_grow_with_skill_and_the_names_are_skills():
    asked = deals(400, rules="golf-c", goal="simulation", games=60, keep="summary")
    rates = [run_batch(**asked, player=skill).summary["simulation"]["win_rate"] for skill in range(0, 101, 20)]
    assert all(worse < better for worse, better in pairwise(rates))
    game = read_game(7, rules="tripeaks")
    for name, skill in PLAYERS.items():
        assert simulate(game, skill) == simulate(game, str(skill)) == replace(simulate(game, name), player=skill)


@pytest.mark.parametrize("close", [0, 2, 5])
def test_close_games_are_those_of_the_histograms(close):
    played = simulate(read_game(7, rules="tripeaks"), close=close)
    spared, left = played.stock_left_histogram, played.cards_left_histogram
    assert played.close_win_rate == sum(spared.get(str(cards), 0) for cards in range(close + 1)) / 1000 > 0
    assert played.near_miss_rate == sum(left.get(str(cards), 0) for cards in range(1, close + 1)) / 1000


@pytest.mark.parametrize("scoring", [None, "microsoft"])
def test_each_rate_by_stock_is_that_of_the_level_with_that_stock(scoring):
    def rates(played, size=None):
        return [getattr(played, f"{name}_by_stock")[size] if size else getattr(played, name) for name in RATES]

    seen = set()
    for game in read_game(7, rules="tripeaks"), *(special_game(seed, 12, 8) for seed in range(40)):
        whole = simulate(Game(game.start, game.rules), 60, 100, scoring=scoring, close=1)
        for size in whole.win_rate_by_stock:
            cut = Game(replace(game.start, stock=game.start.stock[: int(size)]), game.rules)
            assert rates(simulate(cut, 60, 100, scoring=scoring, close=1)) == rates(whole, size)
            seen.add(tuple(rates(whole, size)))
    assert len(seen) > 20


def test_players_go_for_what_earns_points():
    """The one prize lies at the bottom of a column."""
    asked = deals(300, rules="golf-b", goal="simulation", games=20, keep="summary")
    prized = {player: run_batch(**asked, player=player, scoring={"slots": {"0": 1}}) for player in PLAYERS}
    means = {player: batch.summary["simulation"]["points"]["mean"] for player, batch in prized.items()}
    assert means["skilled"] > means["casual"] > 1.2 * means["novice"]
    game = read_game(7, rules="tripeaks")
    assert simulate(game, "novice", scoring="microsoft").win_rate == simulate(game, "novice").win_rate


def test_stars_are_earned_in_won_games_and_lie_below_the_best():
    for number in 3, 7, 191:
        game = read_game(number, rules="tripeaks")
        one, two, three = simulate(game, scoring="microsoft").stars
        assert one < two < three <= solve(game, goal="winning-points", scoring="microsoft").points
    # Here only a win earns anything, and its points count the stock that it spares.
    played = simulate(read_game(191, rules="tripeaks"), "novice", scoring={"win": 100, "stock_card": 1})
    spared = sorted(100 + int(cards) for cards, wins in played.stock_left_histogram.items() for _ in range(wins))
    assert played.stars == [spared[len(spared) * share // 100] for share in (10, 50, 90)]
    assert simulate(read_game(1), scoring="microsoft").stars == []
    assert simulate(read_game(1)).stars is None


@pytest.mark.parametrize(
    ("wins", "stars"),
    [
        ({5: 9}, [5, 5, 5]),
        ({1: 98, 2: 1, 3: 1}, [1, 2, 3]),
        ({1: 1, 2: 1, 3: 98}, [1, 2, 3]),
        ({1: 5, 2: 5}, [1, 2, 2]),
    ],
)
def test_stars_differ_if_the_wins_do(wins, stars):
    assert stars_of(wins) == stars


def test_unknown_cards_are_dealt_afresh_for_each_game():
    """The eight needs one of the eight sevens and nines, and then the face-down card needs to be one of the rest."""
    layout = {"covered_by": [[1], []], "face_down": [0], "stock": 1}
    game = read_game(position={"slots": ["??", "8S"], "waste": "2C", "stock": 1}, rules="golf-b", layout=layout)
    played = simulate(game, games=200_000)
    assert played.cards_left_histogram["2"] == pytest.approx(200_000 * 42 / 50, abs=700)
    assert played.win_rate == pytest.approx(8 / 50 * 7 / 49, abs=0.0015)
    assert played.win_rate_by_stock == {"0": 0}


@pytest.mark.parametrize(
    "layout", [{"stock": 18}, {"stock": 12, "streak": {"every": 3, "adds": {"stock": 1}}}], ids=str
)
def test_a_level_with_unknown_cards_is_the_mean_of_its_deals(layout):
    game = read_game(7, rules="tripeaks", layout=layout)
    shown = {slot: str(card) for slot, card in enumerate(game.start.slots) if slot >= 18}
    fixed = layout | {"fixed": {"slots": shown, "waste": str(game.start.waste[0])}}
    survey = run_batch(**deals(1500), rules="tripeaks", layout=fixed, goal="simulation", games=4, keep="summary")
    played = simulate(game.as_seen(), games=20_000)
    assert played.win_rate == pytest.approx(survey.summary["simulation"]["win_rate"], abs=0.03)
    assert played.mean_cards_left == pytest.approx(survey.summary["simulation"]["mean_cards_left"], abs=0.3)


def test_a_hidden_card_that_the_layout_fixes_is_not_dealt_afresh():
    layout = {
        "covered_by": [[1], []],
        "face_down": [0],
        "stock": 1,
        "fixed": {"slots": {"0": "7H"}, "stock": {"0": "9D"}},
    }
    game = read_game(position={"slots": ["??", "8S"], "waste": "2C", "stock": 1}, rules="golf-b", layout=layout)
    assert simulate(game).win_rate == 1


def test_a_stock_too_large_for_a_layout_of_slots_is_named():
    layout = {"covered_by": [[1], []], "face_down": [0], "stock": 3}
    with pytest.raises(InputError) as caught:
        read_game(position={"slots": ["??", "5H"], "waste": "6S", "stock": 4}, rules="tripeaks", layout=layout)
    assert caught.value.code == "stock_too_large"


def test_too_many_games_are_refused_early():
    allowance = Allowance()
    with allowance.in_force(), pytest.raises(TooHardError, match="fewer"):
        simulate(read_game(2, rules="black-hole"), "skilled", 1_000_000)
    assert allowance.spent < SECOND / 2
