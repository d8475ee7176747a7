from collections import Counter

import pytest

from caddie.solver import Game, Rating, Rules, peek, rate, read_game, solve
from caddie.solver.deals.decks import numbered_decks
from caddie.solver.deals.numbers import DealNumber
from caddie.solver.engines import records
from caddie.solver.game.catalogue import RULE_SETS
from caddie.solver.questions.grading import BANDS, grade_by_wins
from tests.support.engines import plenty, verdicts


def test_version_1_is_repeatable():
    assert rate(read_game(2)) == Rating(True, "hard", 1, 0.003, 0, 5, 5)
    assert rate(read_game(1)) == Rating(False, None, 1, 0.0, 6, 0, None)


@pytest.mark.parametrize("names", [(name, draw_rule) for name, game in RULE_SETS.items() for draw_rule in game.bands])
def test_each_band_holds_a_tenth_of_winnable_deals(names):
    rules = Rules(*names)
    packed = (
        records.deck_records(numbered_decks(DealNumber("pysolfc", number), 1, rules), rules)
        for number in range(1, 10**6)
    )
    winnable = (record for record in packed if not verdicts(record, rules)[0])
    bands = Counter(grade_by_wins(next(winnable), rules, plenty()).difficulty for _ in range(500))
    assert min(bands[name] for name in BANDS) >= 50


def test_the_model_player_never_wins_an_unsolvable_deal():
    for number in range(1, 120):
        game = read_game(number, rules="golf-a", draw_rule="when-stuck")
        assert (
            solve(game).solvable
            or not grade_by_wins(records.to_record(game.position, game.rules), game.rules, plenty()).player_win_rate
        )


@pytest.mark.parametrize("draw_rule", ["any-time", "when-stuck"])
def test_critical_moves_are_those_where_a_slip_loses(draw_rule):
    game = read_game(2, rules="golf-c", draw_rule=draw_rule)
    line = solve(game).solution
    before = (Game(game.start, game.rules, line[:index]) for index in range(len(line)))
    assert rate(game).critical_moves == sum(not all(o.solvable for o in peek(step).options) for step in before)
