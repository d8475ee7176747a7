"""Playing along with a game in another app."""

import re

from playwright.sync_api import expect

from caddie.solver import Game, hint, read_game
from caddie.solver.game.cards import FACE_DOWN
from caddie.solver.game.moves import DRAW, play
from tests.support.pages import (
    button,
    cards_shown,
    choose_game,
    expect_status,
    expect_to_fit_a_phone,
    open_round,
    press,
    results,
)

HIDDEN_BOTTOM = {"columns": 2, "rows": 2, "face_down": [0, 1], "stock": 2}
RANK_NAMES = {"ace": "A", "10": "T", "jack": "J", "queen": "Q", "king": "K"}


def start_along(page, server, can_undo=True, game=None, **rules):
    open_round(page, server, deal=2, **rules)
    if game:
        choose_game(page, game)
    page.get_by_label("A game in another app").select_option("explore" if can_undo else "hints")
    button(page, "Play along").click()
    expect(page.locator("#picker")).to_be_visible()


def type_cards(page, cards):
    page.get_by_label("Type cards").fill(cards)
    page.keyboard.press("Enter")


def tap(page, *ranks):
    for rank in ranks:
        page.locator("#ranks").get_by_role("button", name=rank, exact=True).click()


def steps(page):
    return page.locator("#steps li")


def after_step(game, words):
    """What a player does in the other app, on reading a step."""
    if counted := re.fullmatch(r"(Undo|Draw) (\d+) \w+", words):
        count = int(counted[2])
        return Game(
            game.start, game.rules, game.moves[:-count] if counted[1] == "Undo" else game.moves + (DRAW,) * count
        )
    nth, name, side = re.fullmatch(r"Play the (?:(\d)\w\w )?(\w+)(?: from the left| on the (\w+))?", words).groups()
    which = nth or side
    slots = [
        move.slot
        for move in game.legal_moves()
        if move.action == "play" and str(move.card)[0] == RANK_NAMES.get(name, name)
    ]
    assert (which is None) == (len(slots) == 1), words
    place = {None: 1, "left": 1, "right": 2}.get(which) or int(which)
    return game.after(play(game.rules.table, sorted(slots, key=ACROSS.__getitem__)[place - 1]))


# Each slot of TriPeaks, in half cards from the left.
ACROSS = [3, 9, 15, 2, 4, 8, 10, 14, 16, *range(1, 18, 2), *range(0, 19, 2)]


def newly_shown(game, named):
    """The ranks that have turned up, in the order in which the page asks for them."""
    drawn = len(game.start.stock) - len(game.position.stock)
    shown = [(slot, card) for slot, card in enumerate(game.position.as_seen().slots) if card not in (None, FACE_DOWN)]
    shown += [(("waste", place), card) for place, card in enumerate(game.start.waste + game.start.stock[:drawn])]
    fresh = [str(card)[0] for spot, card in shown if spot not in named]
    named.update(spot for spot, _ in shown)
    return " ".join(fresh)


def test_its_words_lead_through_a_whole_game_of_tripeaks(server, page):
    game, named, said = read_game(21, rules="tripeaks"), set(), []
    start_along(page, server, game="TriPeaks")
    while game.position.cards_left:
        if cards := newly_shown(game, named):
            expect(page.get_by_label("Type cards")).to_be_focused()
            type_cards(page, cards)
        expect(button(page, "I have done that")).to_be_visible()
        for words in steps(page).all_inner_texts():
            game = after_step(game, words)
            said.append(words.split()[0])
        page.keyboard.press("Enter")
    expect_status(page, "You won")
    assert set(said) == {"Play", "Draw", "Undo"}
    expect(page.locator("#history tbody tr")).to_contain_text([re.compile("Played along: 2 9 8 5 J 2.*Won.*led by")])


def test_a_round_keeps_what_an_undo_has_hidden_over_a_reload(server, page):
    start_along(page, server, layout=HIDDEN_BOTTOM | {"stock": 0})
    tap(page, "4")
    page.reload()
    tap(page, "6", "5")
    expect(steps(page)).to_have_count(1)
    page.locator("#pile-0").click()
    tap(page, "king")
    expect(steps(page)).to_have_text(["Undo 1 move", "Play the 6"])
    button(page, "Undo").click()
    page.reload()
    expect(steps(page)).to_have_text(["Play the 6"])
    button(page, "I have done that").click()
    tap(page, "queen")
    expect(page.locator("#lead-title")).to_contain_text("There is no way to clear the table")
    button(page, "End this round").click()
    expect(results(page)).to_have_text([re.compile("^3 left")])


def test_a_long_lead_is_done_a_part_at_a_time(server, page):
    start_along(page, server, layout={"columns": 1, "rows": 8, "stock": 0})
    type_cards(page, "2 3 4 5 6 7 8 9 10")
    expect(page.locator("#lead-count")).to_have_text("Steps 1 to 6 of 8")
    for shown in steps(page).last, button(page, "I have done that"):
        expect(shown).to_be_in_viewport(ratio=0.99)
    page.keyboard.press("Enter")
    expect(steps(page)).to_have_text(["Play the 3", "Play the 2"])
    expect(results(page)).to_have_count(0)
    page.keyboard.press("Enter")
    expect_status(page, "You won")


def test_a_key_is_a_shortcut_or_part_of_a_card_and_never_both(server, page):
    start_along(page, server, layout=HIDDEN_BOTTOM)
    box = page.get_by_label("Type cards")
    page.keyboard.type("4 6 5\n")
    for _ in "pressed", "held":
        page.keyboard.down("1")
    page.keyboard.up("1")
    page.keyboard.type("2\n")
    expect(page.locator("#pile-0")).to_have_accessible_name(re.compile("^2, column 1"))
    press(page, "d")
    expect(box).to_have_value("")
    button(page, "Correct a card").click()
    press(page, "3")
    expect(box).to_have_value("3")


def test_a_card_that_cannot_be_there_is_refused(server, page):
    start_along(page, server)
    fault = page.locator("#picker-fault")
    for cards, words in [
        ("7 7 7 7h 7 k", "the pack has 4 of the 7"),
        ("10♠ ts", "the 10 of spades has been seen already"),
        ("joker", "no jokers"),
        ("<b>x", "“<b>x” is not a card"),
        ("2 " * 32, "room for 31"),
    ]:
        type_cards(page, cards)
        expect(fault).to_contain_text(words)
    tap(page, "7")
    expect(fault).to_contain_text("the pack has 4 of the 7")
    expect(page.locator("#board .card.blank")).to_have_count(31)


def test_a_slip_is_corrected_and_takes_back_the_moves_that_rested_on_it(server, page):
    start_along(page, server, layout=HIDDEN_BOTTOM)
    tap(page, "9")
    button(page, "Back").click()
    tap(page, "4", "6", "5")
    page.locator("#pile-0").click()
    button(page, "Correct a card").click()
    page.get_by_text("Cards seen earlier").click()
    button(page, "5, first waste").click()
    tap(page, "7")
    expect(page.locator("#verdict")).to_contain_text("Move 1, “Play the 4”, no longer fits")
    expect(page.locator("#pile-1")).to_have_class(re.compile("playable"))
    assert [name.split(",")[0] for name in cards_shown(page) if "face-down" not in name] == [
        "4",
        "6",
        "Draw",
        "Waste: 7",
    ]


def test_a_player_who_cannot_undo_gets_fair_hints_that_remember_the_waste(server, page):
    start_along(page, server, can_undo=False, layout={"columns": 2, "rows": 1, "stock": 3})
    type_cards(page, "4 9 5")
    expect(page.locator("#advice")).to_contain_text("Play the 4")
    page.locator("#pile-stock").click()
    expect(page.locator("#picker-title")).to_have_text("Which card was drawn?")
    with page.expect_request("**/v1/hint") as asked:
        tap(page, "3")
    assert asked.value.post_data_json["position"] == {"columns": [["4"], ["9"]], "waste": ["5", "3"], "stock": 2}
    expect(page.locator("#advice")).to_contain_text("Exact chances")
    expect(button(page, "Peek at the stock")).to_be_disabled()


def test_a_game_may_be_joined_under_way_with_its_points(server, page):
    start_along(page, server, layout=HIDDEN_BOTTOM)
    page.get_by_text("The game is already under way").click()
    button(page, "This card is gone").click()
    page.get_by_role("spinbutton", name="Cards in the stock").fill("0")
    page.keyboard.press("Tab")
    type_cards(page, "4 3 5")
    expect(steps(page)).to_have_text(["Play the 4", "Play the 3"])
    button(page, "I have done that").click()
    page.get_by_role("spinbutton", name="Cards in the stock").fill("1")
    page.keyboard.press("Tab")
    tap(page, "king")
    expect(steps(page)).to_have_text(["Draw 1 card"])
    page.get_by_label("Count by").select_option("microsoft")
    page.get_by_label("Points when you joined").fill("1000")
    page.get_by_label("Cards then played since a draw").fill("1")
    button(page, "Apply").click()
    expect(page.locator("#points")).to_have_text(f"{1000 + 300 + 500 + 500:,} points")  # The last 500 are a peak's.
    for scoring, points in ("windows", re.compile(r"^\d\d? points since you joined$")), ("", ""):
        page.get_by_label("Count by").select_option(scoring)
        expect(page.locator("#points")).to_have_text(points)
    page.get_by_label("Count by").select_option("microsoft")
    expect(page.locator("#points")).to_have_text("2,300 points")
    assert "&scoring=microsoft&points=1000&run=1&" in page.url


def test_fair_hints_count_on_from_a_game_that_is_typed_with_gaps(server, page):
    layout = {"columns": 3, "rows": 2, "face_down": [0, 1, 2], "stock": 1}
    start_along(page, server, can_undo=False, layout=layout)
    page.get_by_label("Count by").select_option("microsoft")
    page.get_by_label("Points when you joined").fill("1000")
    page.get_by_label("Cards then played since a draw").fill("1")
    button(page, "Apply").click()
    type_cards(page, "4 - 9 -")
    expect(page.locator("#picker-fault")).to_contain_text("Only a card of the table can be gone")
    type_cards(page, "K 5")
    seen = {"columns": [["??", "4"], ["K"], ["??", "9"]], "waste": ["5"], "stock": 1}
    best = hint(read_game(position=seen, layout=layout), scoring="microsoft", points=1000, run=1).options[0]
    expect(page.locator("#advice")).to_contain_text(f"Play the 4: {best.expected_points:,.0f} points on average")
    page.locator("#pile-0").click()
    expect(page.locator("#points")).to_have_text("1,300 points")


def test_it_leads_to_a_target_of_points_and_on_to_the_most(server, page):
    start_along(page, server, layout=HIDDEN_BOTTOM)
    type_cards(page, "4 6 5")
    page.get_by_label("Count by").select_option("microsoft")
    page.get_by_label("Points to aim for").fill("100")
    button(page, "Apply").click()
    expect(page.locator("#lead-title")).to_have_text("These moves reach 100 points:")
    button(page, "I have done that").click()
    expect(page.locator("#points")).to_have_text("100 points")  # A card is asked for meanwhile.
    tap(page, "king")
    expect(page.locator("#lead-title")).to_have_text("You have reached 100 points.")
    expect(page.locator("#points")).to_have_text("100 points")
    expect(button(page, "Finish")).to_be_enabled()
    page.get_by_label("Points to aim for").clear()
    button(page, "Apply").click()
    for card in "9", "2", "queen":
        expect(page.locator("#lead-title")).to_contain_text("to turn up another card")
        button(page, "I have done that").click()
        tap(page, card)
    expect(page.locator("#lead-title")).to_contain_text("100 points and 3 cards left, the best there is")
    button(page, "End this round").click()  # A card is still unknown, and cannot matter.
    expect(page.locator("#points")).to_have_text("100 points, the best that was possible")


def test_the_badge_of_the_next_move_stays_on_its_card_under_large_text(server, page):
    start_along(page, server, game="TriPeaks")
    type_cards(page, "10 5 6 k 7 a 4 a j 8 a")
    page.get_by_label("Count by").select_option("microsoft")
    page.get_by_label("Advice").select_option("hints")
    expect(page.locator("#advice")).to_be_visible()
    expect_to_fit_a_phone(page)
    for advice in "hints", "explore":
        page.get_by_label("Advice").select_option(advice)
        expect(page.locator(".best .badge")).to_have_text("next" if advice == "explore" else re.compile(r"\d"))
        card, badge = (page.locator(part).bounding_box() for part in (".card.best", ".best .badge"))
        assert badge["width"] <= card["width"]
        assert badge["y"] > card["y"] + card["height"] / 2


def test_leading_waits_for_the_server(server, page):
    start_along(page, server, layout=HIDDEN_BOTTOM)
    page.context.set_offline(True)
    type_cards(page, "4 9 5")
    expect(page.locator("#lead-title")).to_contain_text("needs the server")
    expect(button(page, "Ask again")).to_be_visible()
    page.context.set_offline(False)
    expect(button(page, "I have done that")).to_be_visible()
