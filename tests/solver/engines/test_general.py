"""The general engine, held to plain recursion on the referee over random levels with special cards."""

import random
from dataclasses import replace

import pytest

from caddie.solver import (
    Game,
    InputError,
    Position,
    explore,
    hint,
    peek,
    rate,
    read_game,
    review,
    simulate,
    solve,
    verify,
)
from caddie.solver.deals.decks import deck_records, read_deal
from caddie.solver.engines.engine import Engine, engine_for
from caddie.solver.engines.general import walks
from caddie.solver.engines.records import frame_of, to_record, unpack_scores
from caddie.solver.formats.scorings import read_scoring
from caddie.solver.game.cards import FACE_DOWN
from caddie.solver.game.tracing import drawn_places, never_uncovered
from caddie.solver.questions.named_goals import read_goal
from tests.support.builds import on_each_build
from tests.support.engines import plenty
from tests.support.special_levels import best_points, best_score, endless_chances, perft, played_at_random, special_game

SCORINGS = [
    "microsoft",
    "aisleriot",
    "pysolfc",
    {"run": [5, 1, 9], "step": -2, "draw": 3, "slots": {"1": -7, "2": 4}, "ranks": {"3": 6}, "stock_card": -2},
    {"run": [2], "draw": -3, "win": 4, "stock_card": 5, "start": 2, "floor": -1},
]


def seeds(quick):
    return pytest.mark.parametrize(
        "seeds", [range(quick), pytest.param(range(quick, 20 * quick), marks=pytest.mark.soak)]
    )


def games(seeds, **sizes):
    """Half are in mid-game."""
    return (played_at_random(special_game(seed, **sizes), seed, seed % 2 * (seed % 7)) for seed in seeds)


def score_of(result):
    return result.cards_left or -result.stock_left


@seeds(150)
def test_the_kernel_and_the_referee_count_the_same_games(seeds):
    for game in games(seeds):
        record = to_record(game.position, game.rules)
        assert walks.perft(record, frame_of(game.rules.table), game.rules, 4) == perft(game, 4), game


@seeds(150)
def test_scores_verdicts_and_second_opinions(seeds):
    for game in games(seeds):
        best, record = best_score(game), to_record(game.position, game.rules)
        assert set(map(score_of, on_each_build(solve, game))) == {best}, game
        assert list(unpack_scores(Engine(game.rules).scores(record, plenty()))) == [best]
        assert verify(game).solvable == (best <= 0)
        assert list(unpack_scores(engine_for(game.rules).second_opinions(record, plenty()))) == [best]
        assert all(score_of(option) == best_score(game.after(option.move)) for option in peek(game).options)
        assert rate(game).solvable == (best <= 0)
        assert [score_of(step.after) for step in review(game, fair=True).steps] == [
            best_score(replace(game, moves=game.moves[: made + 1])) for made in range(len(game.moves))
        ]


@seeds(100)
def test_points(seeds):
    for seed, game in zip(seeds, games(seeds, most_slots=7, most_stock=4), strict=True):
        given, name = SCORINGS[seed % len(SCORINGS)], ("points", "winning-points")[seed % 3 == 0]
        must_win, found = name != "points" and best_score(game) <= 0, solve(game, goal=name, scoring=given)
        assert found.points == best_points(game, read_scoring(given, game.rules.table), must_win), (game, given)
        goal, record = read_goal(game, name, given).after(game), to_record(game.position, game.rules)
        engine = engine_for(game.rules)
        assert goal.second_opinions(engine, record, plenty()) == goal.solve(engine, record, plenty())


@pytest.mark.parametrize("rules", ["golf-a", "tripeaks"])
@pytest.mark.parametrize("draw_rule", ["any-time", "when-stuck"])
def test_a_tuned_engine_can_be_left_out(rules, draw_rule):
    for number in range(1, 9):
        game = read_game(number, rules=rules, draw_rule=draw_rule)
        record, tuned = to_record(game.position, game.rules), engine_for(game.rules)
        assert type(tuned) is not Engine
        assert Engine(game.rules).scores(record, plenty()) == tuned.scores(record, plenty())


@seeds(60)
def test_both_searches_agree_on_levels_too_large_for_recursion(seeds):
    for game in games(seeds, most_slots=22, most_stock=12):
        record, tuned, general = to_record(game.position, game.rules), engine_for(game.rules), Engine(game.rules)
        assert tuned.scores(record, plenty()) == general.scores(record, plenty()), game
        assert tuned.verdicts(record, plenty()) == general.verdicts(record, plenty()), game


def test_a_level_with_more_bombs_than_the_tuned_kernel_packs():
    layout = {
        "columns": 3,
        "rows": 2,
        "stock": 5,
        "specials": {str(slot): {"bomb": 200 if slot else 3} for slot in range(6)},
    }
    for game in (read_game(number, rules="golf-c", layout=layout) for number in range(1, 20)):
        assert score_of(solve(game)) == best_score(game)


def test_a_batch_deals_the_same_record_as_a_question():
    for rules in (special_game(seed).rules for seed in range(100)):
        assert deck_records(read_deal(5, rules)[1], rules) == to_record(read_game(5, rules=rules).start, rules)


@seeds(120)
def test_hints_are_exact_in_small_endings(seeds):
    endless = [game for game in games(seeds, most_slots=6, most_stock=2) if game.rules.table.is_endless]
    checked = [game for game in endless if not game.rules.table.face_down and game.rules.table.most_spare <= 2]
    assert checked
    for game in checked:
        advice, chances = hint(game), dict(zip(game.legal_moves(), endless_chances(game), strict=True))
        assert advice.exact
        assert {option.move: option.win_chance for option in advice.options} == pytest.approx(chances, abs=1e-5), game


def reshuffled(position, seed):
    hidden, counters = sorted(position.hidden_slots), position.counters
    cards = [*(position.by_slot[slot] for slot in hidden), *position.stock, *counters.spare]
    random.Random(seed).shuffle(cards)
    piles = list(map(list, position.piles))
    for slot in hidden:
        piles[slot % len(piles)][slot // len(piles)] = cards.pop()
    stock, spare = cards[: len(position.stock)], tuple(cards[len(position.stock) :])
    return Position.of_piles(position.layout, piles, position.waste, stock, counters._replace(spare=spare))


@seeds(60)
def test_hints_are_blind(seeds):
    for seed, game in zip(seeds, games(seeds, most_slots=14, most_stock=9), strict=True):
        others = reshuffled(game.position, seed), game.position.as_seen()
        assert {hint(Game(other, game.rules), "fast") for other in others} == {hint(game, "fast")}, game


@seeds(60)
def test_the_win_rate_by_stock_is_what_a_shorter_stock_gives(seeds):
    for seed in seeds:
        rules, player = special_game(seed, 9, 9).rules, ("novice", "casual", "skilled")[seed % 3]
        deal = read_game(seed + 1, rules=rules)
        for size, win_rate in simulate(deal, player, 50).win_rate_by_stock.items():
            shorter = read_game(seed + 1, rules=replace(rules, layout=replace(rules.table, stock=int(size))))
            assert simulate(shorter, player, 50).win_rate == win_rate, (deal, size)
        for size, win_rate in simulate(Game(deal.start, rules), player, 50).win_rate_by_stock.items():
            cut = replace(deal.start, stock=deal.start.stock[: int(size)])
            assert simulate(Game(cut, rules), player, 50).win_rate == win_rate, (deal, size)


def known_after(game, known, moves):
    """`known`, with the cards that the moves turn up."""
    start, stock = game.start, len(game.start.stock)
    unseen = never_uncovered(start, moves) & {slot for slot, card in enumerate(known.by_slot) if card == FACE_DOWN}
    reserve = [*known.stock, *known.counters.spare]
    for place in drawn_places(start, moves):
        reserve[place] = (*start.stock, *start.counters.spare)[place]
    counters = start.counters._replace(spare=tuple(reserve[stock:]))
    return replace(start.hiding(unseen), stock=tuple(reserve[:stock]), counters=counters)


@seeds(150)
def test_exploring_ends_at_its_aim_or_with_the_best_result(seeds):
    for seed in seeds:
        game, moves, was_given_up = special_game(seed), (), False
        scoring = SCORINGS[seed // 3 % len(SCORINGS)] if seed % 3 else None
        most = scoring and best_points(game, read_scoring(scoring, game.rules.table), False)
        target = most + seed % 2 if seed % 3 == 1 else None
        known = known_after(game, game.start.as_seen(), ())
        try:
            while True:
                lead = explore(Game(known, game.rules, moves), scoring=scoring, target=target)
                moves = Game(game.start, game.rules, moves[: len(moves) - lead.undo] + lead.solution).moves
                known, before, was_given_up = known_after(game, known, moves), known, was_given_up or lead.out_of_reach
                if lead.status != "look":
                    break
                assert known != before
        except InputError as refusal:
            assert (refusal.field, target, moves) == ("target", most + 1, ()), game  # noqa: PT017
            continue
        end = verify(game, moves, scoring=scoring)
        is_possible = target in (None, most) if scoring else best_score(game) <= 0
        assert (lead.status == "solved", was_given_up) == (is_possible, not is_possible), game
        assert end.points == most if scoring else end.cards_left == max(best_score(game), 0), game


def test_a_player_takes_the_bomb_that_has_least_time():
    layout = {
        "covered_by": [[], [], [0]],
        "face_down": [],
        "stock": 0,
        "specials": {"0": {"bomb": 9}, "1": {"bomb": 1}},
    }
    position = {"slots": ["6", "4", "7"], "waste": "5", "stock": []}
    game = read_game(position=position, rules="golf-b", layout=layout | {"hand": ["JOKER"]})
    assert [simulate(game, player).win_rate for player in ("novice", "casual", "skilled")] == [1, 1, 1]


def test_a_player_keeps_a_joker_until_the_stock_is_gone():
    layout = {"covered_by": [[], []], "stock": 1, "hand": ["JOKER"]}
    game = read_game(position={"slots": ["9", "2"], "waste": "5", "stock": ["8"]}, rules="golf-b", layout=layout)
    # The draw takes the nine. Spending the joker on it first would leave the two.
    assert [simulate(game, player).win_rate for player in ("novice", "casual", "skilled")] == [1, 1, 1]
