"""Random scorings, and a plain search for the most points with its own idea of how they count."""

from functools import cache

from hypothesis import strategies as st

from tests.support.any_layout import plays

RANKS = "A23456789TJQK"


@st.composite
def scorings(draw, slots):
    """Rising, falling and negative ones, with few enough values for ties."""
    chooser = draw(st.randoms(use_true_random=True))
    low, high = chooser.choice([(0, 1), (0, 100), (-2, 2), (-100, 100), (-50, 0), (-(10**5), 10**5)])

    def points(count=None):
        return chooser.randint(low, high) if count is None else [points() for _ in range(count)]

    run = points(chooser.randint(1, 6))
    fields = {
        "run": chooser.choice([run, sorted(run), sorted(run, reverse=True)]),
        "slots": {str(slot): points() for slot in range(slots) if chooser.random() < 0.3},
        "ranks": {rank: points() for rank in RANKS if chooser.random() < 0.3},
        "peaks": points(chooser.randint(0, 4)),
        "draw": chooser.choice([-1, 1]) * points(),
    } | {name: points() for name in ("step", "win", "stock_card")}
    return {name: value for name, value in fields.items() if chooser.random() < 0.55}


def brute_force(game, scoring):
    """By goal: the best line's points, cards left and stock left. It follows the game's own moves first."""
    rules, layout, start = game.rules, game.rules.table, game.start
    stock, series = [card.rank for card in start.stock], scoring.get("run", [0])
    peaks = [slot for slot in range(layout.slots) if not any(slot in covers for covers in layout.above)]

    def steps(ranks, top, drawn, run):
        found = []
        for slot, rest, rank in plays(rules, ranks, top):
            gain = series[run] if run < len(series) else series[-1] + scoring.get("step", 0) * (run + 1 - len(series))
            gain += scoring.get("slots", {}).get(str(slot), 0)
            gain += scoring.get("ranks", {}).get(RANKS[rank - 1 : rank], 0)
            if slot in peaks:
                gain += sum(scoring.get("peaks", [])[sum(ranks[peak] is None for peak in peaks) :][:1])
            if not any(rest):
                gain += scoring.get("win", 0) + scoring.get("stock_card", 0) * (len(stock) - drawn)
            found.append((slot % (layout.columns or layout.slots), gain, (rest, rank, drawn, run + 1)))
        if any(ranks) and drawn < len(stock) and not (found and rules.when_stuck):
            found.append((None, scoring.get("draw", 0), (ranks, stock[drawn], drawn + 1, 0)))
        return found

    @cache
    def best(must_win, ranks, top, drawn, run):
        cards = len(ranks) - ranks.count(None)
        endings = [] if cards and must_win else [(0, -cards, 0 if cards else len(stock) - drawn)]
        for _, gain, state in steps(ranks, top, drawn, run):
            if ending := best(must_win, *state):
                endings.append((ending[0] + gain, *ending[1:]))
        return max(endings, default=None)

    state = tuple(card and card.rank for card in start.by_slot), start.waste[-1].rank if start.waste else None, 0, 0
    earned = 0
    for move in game.moves:
        [(gain, state)] = [step[1:] for step in steps(*state) if step[0] == move.place]
        earned += gain
    endings = {"points": best(False, *state), "winning-points": best(True, *state) or best(False, *state)}
    return {goal: (earned + points, -cards, left) for goal, (points, cards, left) in endings.items()}
