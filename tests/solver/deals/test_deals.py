import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pysol_cards.cards import CardRenderer
from pysol_cards.deal_game import Game as ReferenceGame
from pysol_cards.random_base import RandomBase

from caddie.solver import InputError, Rules, read_game
from caddie.solver.deals import codes
from caddie.solver.deals.decks import lay_out, numbered_decks, read_deal
from caddie.solver.deals.numbers import DealNumber, read_deal_number
from caddie.solver.formats.games import read_json_game
from tests.support.data import rows

CODE_OF_DEAL_2 = "golf1-YBDUABi1Zxzwab8yLjPpc1jFaeADh6lZpXbn4VIVGy"


@pytest.mark.parametrize("row", rows("deal-layouts"), ids=lambda row: row["deal"])
def test_layouts_at_the_edges(row):
    assert read_game(row["deal"]).position.to_json() == row["position"]


@pytest.mark.parametrize(("family", "bits"), [("pysolfc", range(16, 67)), ("ms", range(2, 34))])
def test_layouts_match_pysol_cards(family, bits):
    for size in bits:
        number = random.Random(size).randrange(2 ** (size - 1), 2**size)
        which = RandomBase.DEALS_MS if family == "ms" else RandomBase.DEALS_PYSOLFC
        board = ReferenceGame("golf", number, which).calc_layout_string(CardRenderer(True))
        assert read_game(f"{family}:{number}").position == read_game(board=board).position


@pytest.mark.parametrize("edge", [32000, 2**32, 2**64])
def test_a_range_crosses_a_change_of_generator(edge):
    first = DealNumber("pysolfc", edge - 2)
    assert numbered_decks(first, 4, Rules()) == b"".join(
        numbered_decks(first + offset, 1, Rules()) for offset in range(4)
    )


@pytest.mark.parametrize(
    ("name", "spelled"),
    [
        (24, "pysolfc:24"),
        (" PySolFC:24 ", "pysolfc:24"),
        ("#00000000000000000024", "pysolfc:24"),
        ("ms24", "ms:24"),
        ("kpat:24", "ms:24"),
        ("#ms24", "ms:24"),
        *((whole, "pysolfc:1234") for whole in ("1234.0", "1234,00", "1,234.00", 1234.0)),
        ("1,234,567", "pysolfc:1234567"),
        ("1\xa0234", "pysolfc:1234"),
        ("#26464-60865-48703-35098", "pysolfc:26464608654870335098"),
        ("100000000000000000000", "pysolfc:100000000000000000000"),
        ("pysolfc:26464608654870300000", "pysolfc:26464608654870300000"),
    ],
)
def test_spellings(name, spelled):
    assert str(read_deal_number(name)) == spelled


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("invalid_deal", ["24.5", "24.000", "-24", "2,4", "1-100", "", "٢٤", "0x18", "9" * 5000, 24.5, True, [24]]),
        ("deal_out_of_range", [0, -1, "ms:0", "ms:8589934592", "kpat:2147483648", "100000000000000000001"]),
        (
            "rounded_deal_number",
            [
                "2.64646E+19",
                "2,64646e19",
                "26464608654870300000",
                "26464600000000000000",
                2.6e19,
                2**53 + 1,
                f"{2**53 + 2}.0",
            ],
        ),
    ],
)
def test_refusals(code, names):
    for name in names:
        with pytest.raises(InputError) as refusal:
            read_json_game({"deal": name})
        assert (refusal.value.code, refusal.value.field) == (code, "deal"), name


def test_a_released_code_keeps_its_meaning():
    assert read_game(CODE_OF_DEAL_2).position == read_game(2).position
    assert codes.encode(read_game(2, opening="free").position) == CODE_OF_DEAL_2


@given(st.permutations(range(52)))
def test_codes_round_trip(deck):
    assert read_deal(codes.encode(lay_out(bytes(deck), Rules())), Rules())[1] == bytes(deck)


def test_every_typo_in_a_code_is_refused():
    code = CODE_OF_DEAL_2
    typos = {code[:i] + letter + code[i + 1 :] for i in range(len(code)) for letter in ["", *"0189AZaz-_"]}
    typos |= {code[:i] + code[i + 1] + code[i] + code[i + 2 :] for i in range(len(code) - 1)}
    for typo in typos - {code} | {code.lower(), code + "0"}:
        with pytest.raises(InputError):
            read_deal(typo, Rules())


def test_only_a_whole_deal_has_a_code():
    assert codes.encode(read_game(2, moves="draw").position) is None


@pytest.mark.parametrize("opening", ["turned", "draw-first", "free"])
@pytest.mark.parametrize(
    ("rules", "layout"),
    [
        ("golf-b", None),
        ("tripeaks", None),
        ("tripeaks", {"name": "Short", "stock": 1}),
        ("golf-c", {"columns": 9, "rows": 7, "decks": 2, "jokers": 4, "face_down": "covered"}),
    ],
)
def test_a_dealt_position_passes_the_checks_that_it_skips(rules, layout, opening):
    for number in range(1, 20):
        dealt = read_game(number, rules=rules, layout=layout, opening=opening).start
        assert (replace(dealt), replace(dealt.as_seen())) == (dealt, dealt.as_seen())
