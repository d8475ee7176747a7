"""Secret deals, against the method of docs/formats.md written out again."""

import hmac
import re
import struct
from itertools import count

import numpy as np
import pytest

from caddie.solver import InputError, read_game, run_batch, solve, solve_range
from caddie.solver.engines import dealer
from tests.support.data import ROOT, deals

DECK = [rank + suit for rank in "A23456789TJQK" for suit in "CDHS"]
QUARTERS = [(0, 4, 8, 12), (1, 5, 9, 13), (2, 6, 10, 14), (3, 7, 11, 15)]
QUARTERS += [(0, 5, 10, 15), (1, 6, 11, 12), (2, 7, 8, 13), (3, 4, 9, 14)]


def chacha20(key, nonce, first_block=0):
    for block in count(first_block):
        start = struct.unpack("<16I", b"expand 32-byte k" + key + struct.pack("<I", block) + nonce)
        x = list(start)
        for a, b, c, d in QUARTERS * 10:
            for total, added, turned, bits in (a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7):
                x[total] = (x[total] + x[added]) % 2**32
                x[turned] ^= x[total]
                x[turned] = (x[turned] << bits | x[turned] >> 32 - bits) % 2**32
        yield from struct.pack("<16I", *((new + old) % 2**32 for new, old in zip(x, start, strict=True)))


def shuffled(seed, prefix, number, pack):
    stream = chacha20(hmac.digest(seed.encode(), prefix.encode(), "sha256"), number.to_bytes(12, "little"))
    pack = list(pack)
    for i in range(len(pack) - 1, 0, -1):
        j = next(byte for byte in stream if byte < 256 - 256 % (i + 1)) % (i + 1)
        pack[i], pack[j] = pack[j], pack[i]
    return pack


def dealt(seed, number, **rules):
    [row] = run_batch(**deals(1, number), seed=seed, goal="verdict", **rules).rows
    start = read_game(row["deal"], **rules).start
    return row["deal"], list(map(str, (*start.by_slot, *start.waste, *start.stock)))


def test_the_cipher_here_is_that_of_rfc_8439():
    stream = chacha20(bytes(range(32)), bytes.fromhex("000000090000004a00000000"), first_block=1)
    assert bytes(next(stream) for _ in range(16)).hex() == "10f1e7e4d13b5915500fdd1fa32071c4"


@pytest.mark.parametrize("number", [1, 2**32, 2**64 - 1, 2**64, 10**20])
@pytest.mark.parametrize("seed", ["caddie", " Süd 🂡 "])
def test_the_documented_method(seed, number):
    assert dealt(seed, number)[1] == shuffled(seed, "golf1-", number, DECK)


@pytest.mark.parametrize(
    ("rules", "pack"),
    [
        ({"rules": "tripeaks"}, DECK),
        ({"rules": "all-in-a-row"}, DECK),
        ({"rules": "golf-a", "opening": "free"}, DECK),
        ({"layout": "4x3"}, DECK),
        ({"layout": {"columns": 7, "rows": 6, "decks": 2, "jokers": 2}}, [*np.repeat(DECK, 2), "JOKER", "JOKER"]),
    ],
)
def test_every_game_is_dealt_in_the_same_way(rules, pack):
    code, cards = dealt("caddie", 7, **rules)
    assert cards == shuffled("caddie", code[: code.rindex("-") + 1], 7, pack)


def test_black_hole_starts_on_the_ace_of_spades():
    others = [card for card in shuffled("caddie", "golf2-blackhole-", 7, DECK) if card != "AS"]
    assert dealt("caddie", 7, rules="black-hole")[1] == [*others, "AS"]


def test_the_documented_vectors():
    pattern = r"^\| `(.+)` \| (\S+) \| (\d+) \| `(\w+)` \| ([\w ]+) \| `(golf\S+)` \|$"
    vectors = re.findall(pattern, (ROOT / "docs/formats.md").read_text(), re.MULTILINE)
    assert vectors
    for seed, rules, number, key, first_cards, code in vectors:
        ours, cards = dealt(seed, number, rules=rules)
        assert (ours, cards[:7]) == (code, first_cards.split())
        assert hmac.digest(seed.encode(), code[: code.rindex("-") + 1].encode(), "sha256").hex().startswith(key)


def test_a_run_of_deals_is_each_deal_alone():
    across_a_carry = dealer.shuffle_by_key(bytes(32), 2**64 - 2, 4, bytes(range(52)))
    assert across_a_carry == b"".join(
        dealer.shuffle_by_key(bytes(32), 2**64 - 2 + n, 1, bytes(range(52))) for n in range(4)
    )


def test_every_card_is_as_likely_in_every_place():
    decks = np.frombuffer(dealer.shuffle_by_key(bytes(32), 1, 52 * 4000, bytes(range(52))), np.uint8).reshape(-1, 52)
    counts = np.array([np.bincount(place, minlength=52) for place in decks.T])
    chi_square, mean = ((counts - 4000) ** 2 / 4000).sum(), 52 * 51
    assert abs(chi_square - mean) < 4 * (2 * mean) ** 0.5


def test_a_row_is_the_deal_that_its_code_names():
    rows = run_batch(**deals(30, 5), seed="x", include="code,position").rows
    assert [row["cards_left"] for row in rows] == solve_range(5, 30, seed="x").cards_left.tolist()
    for row in rows:
        game = read_game(row["deal"])
        assert (row["code"], row["position"]) == (row["deal"], game.start.to_json())
        assert solve(game).cards_left == row["cards_left"]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        (deals(1, seed=" "), "blank"),
        (deals(1, seed=["hunter2"]), "must be text"),
        (deals(1, "ms:1", seed="hunter2"), "bare number"),
        ({"deals": [1], "seed": "hunter2"}, "range or find"),
    ],
)
def test_a_refusal_does_not_repeat_the_seed(fields, words):
    with pytest.raises(InputError, match=words) as refusal:
        run_batch(**fields)
    assert "hunter2" not in str(refusal.value)
