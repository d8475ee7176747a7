"""Sound texts of every format, and damaged copies of them."""

import json
import random

from caddie.solver import read_game
from caddie.solver.formats.board import write_board
from caddie.solver.formats.position_json import write_solvitaire
from tests.support.data import BOARD_1, kpat_save

_DEAL_1 = read_game(1).position
_LATE = read_game(2, moves="AH,draw,4H").position

SAMPLES = [
    BOARD_1,
    BOARD_1 * 3,
    write_board(_LATE),
    "Deal 7\nPile 1: 7 4\nPile 3: Q 8\nStock: 3 cards\nWaste: 5\nRules: golf-a\n",
    "Foundations: 5H\n9D 4S\n\nKD 6C\n",
    json.dumps(_DEAL_1.to_json()),
    json.dumps({"id": "a", "board": write_board(_LATE), "rules": "golf-c", "moves": "draw"}),
    json.dumps([write_solvitaire(_DEAL_1), {"deal": 2, "id": 7, "moves": [{"action": "draw"}]}], indent=1),
    kpat_save(read_game(2, moves="AH,draw")),
    'id,deal,moves,rules\n"a",2,"AH,draw",\nb,ms:3,,relaxed\n',
    "1\n#24\nms:3\n",
    "Solved!\n1. Deal talon 3S\nMove a card from stack 4 to the foundations\n\nInfo: Card moved is AH\n4H@1, draw\n",
]
NOISE = [*"\"'{}[]<>:,;#@?-.|`\n\t \0\xa0\ud800²", "null", "true", "1e999", "??", "10", "KS", "Talon:", "golf1-", ".0"]


def damaged(count):
    chance = random.Random(2026)
    for _ in range(count):
        text = chance.choice(SAMPLES)
        for _ in range(chance.randint(1, 3)):
            start = chance.randrange(len(text) + 1)
            text = text[:start] + chance.choice(["", *NOISE]) + text[start + chance.choice([0, 1, 2, 4, 30]) :]
        yield text
