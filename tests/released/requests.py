"""Uses of the service and the command whose answers are promised. Each error code has one.

A recorded fact names its request by its place in a list, so new ones go at the end.
"""

import gzip

from tests.support.data import BOARD_1, deals

LATE = {"columns": [["9C", "5H", "4H"], ["2D"]], "waste": "3S", "stock": 2}
PLAYED = {"deal": 2, "moves": ["AH", "draw"]}
PLAYERS = ("novice", "casual", "skilled")
SHORT_PEAKS = {"deal": 7, "rules": "tripeaks", "layout": {"stock": 18}}
PLACED = {
    "name": "Two cards",
    "cards": [{"x": 0, "y": 0, "layer": 0}, {"x": 1.1, "y": 0, "layer": 1, "angle": 90}],
    "card_width": 1,
    "card_height": 1.4,
    "face_down": "covered",
    "stock": 9,
}
VAULT = {"stock": 12, "hand": ["JOKER"], "specials": {"10": {"locked_by": [16]}, "16": {"leaves": "tap"}}}
SIX_HIGH = [["2H", "3H", "4H", "5H", "6H", "7H"]]

QUESTIONS = [
    ("GET", "/v1/solve?deal=2&moves=AH,draw&rules=relaxed&draw_rule=when-stuck", None),
    ("GET", "/v1/hint?deal=ms2&peek=true&opening=free", None),
    ("GET", "/v1/deals/kpat:1?opening=draw-first", None),
    ("GET", "/v1/deals/26464608654870335098", None),
    *(("GET", path, None) for path in ("/v1/rules", "/healthz", "/readyz", "/readyz/jobs")),
    ("POST", "/v1/solve", {"board": BOARD_1, "rules": "dead-king"}),
    ("POST", "/v1/hint", {"position": LATE, "effort": "fast"}),
    ("POST", "/v1/hint", {"position": LATE, "effort": "deep", "draw_rule": "when-stuck", "rules": "putt-putt"}),
    ("POST", "/v1/verify", {"deal": 1}),
    ("POST", "/v1/verify", {"deal": 2, "solution": "AH@4 draw:3S KD"}),
    ("POST", "/v1/review", {"deal": 2, "moves": ["draw"] * 4}),
    ("POST", "/v1/review", {"position": LATE | {"stock": ["KD", "8S"]}, "moves": "draw", "fair": True}),
    ("POST", "/v1/rate", PLAYED),
    ("POST", "/v1/position", {"deal": "golf1-YBDUABi1Zxzwab8yLjPpc1jFaeADh6lZpXbn4VIVGy", "moves": "AH"}),
    *(("GET", f"/v1/deals/1?rules={game}", None) for game in ("tripeaks", "black-hole", "all-in-a-row")),
    ("POST", "/v1/hint", {"deal": 1, "rules": "tripeaks", "peek": True}),
    ("POST", "/v1/hint", {"deal": 2, "layout": "6x5", "peek": True}),
    ("POST", "/v1/rate", {"deal": 2, "rules": "tripeaks"}),
    ("POST", "/v1/rate", {"deal": 2, "rules": "tripeaks", "player": "skilled"}),
    *(("POST", "/v1/simulate", {**SHORT_PEAKS, "player": each, "scoring": "microsoft"}) for each in PLAYERS),
    ("POST", "/v1/hint", {**SHORT_PEAKS, "peek": True, "scoring": "microsoft"}),
    ("POST", "/v1/verify", {"deal": 2, "solution": "AH draw 4H", "scoring": {"run": [1], "draw": -5}}),
    ("POST", "/v1/position", {"deal": 1, "rules": "golf-b", "layout": PLACED}),
    ("POST", "/v1/explore", {"position": {"columns": [["5H", "4H"]], "waste": "3S", "stock": 2}}),
    ("POST", "/v1/explore", {"position": LATE | {"stock": ["KD", "8S"]}, "scoring": "windows", "points": 5, "run": 2}),
    ("POST", "/v1/hint", {"position": LATE, "scoring": "aisleriot"}),
    ("POST", "/v1/simulate", {"position": LATE, "player": 62, "close": 1, "scoring": "pysolfc"}),
    ("POST", "/v1/rate", {"position": LATE}),
    ("POST", "/v1/calibrate", {"rules": "tripeaks", "deals": [{"deal": 7, "plays": 100, "wins": 40}]}),
    ("POST", "/v1/position", {"deal": 1, "rules": "tripeaks", "layout": VAULT, "moves": "hand:JOKER"}),
    ("POST", "/v1/position", {**PLAYED, "view": "player"}),
]

_BAD_GAMES = [
    {},
    *({"deal": name} for name in (0, "x", 2**53 + 1, "golf1-x")),
    *({"deal": 2, "moves": moves} for moves in ("4H", "A", [4], "ZZ")),
    {"deal": 1, "rule": "golf-a"},
    {"deal": 1, "rules": "golf-d"},
    *({"board": text} for text in ("hello", "<kpat", '<kpat-game game-type="spider"/>', "PK\x03\x04")),
    *({"position": position} for position in (LATE, 7, {"columns": []})),
    *({"position": LATE | {"waste": waste}} for waste in ("9C", [], 20)),
    {"position": LATE | {"stock": 18}},
    {"position": LATE | {"waste": [rank + suit for rank in "A678TJQK" for suit in "CDHS"], "stock": 17}},
    *({"position": LATE | {"columns": columns}} for columns in (SIX_HIGH, [[]] * 8, [["2"] * 7] * 5)),
]
REFUSALS = [
    *(("POST", "/v1/solve", game) for game in _BAD_GAMES),
    ("POST", "/v1/solve", b"{"),
    ("POST", "/v1/solve", b" " * 300_000),
    ("GET", "/v1/nothing", None),
    ("PUT", "/v1/solve", None),
    ("GET", f"/v1/jobs/{'0' * 28}", None),
    *(("POST", "/v1/jobs", job) for job in ({"deals": []}, deals(10**9), b"name,score\nx,3\n")),
    ("POST", "/v1/jobs", gzip.compress(b"1\n" * 100, mtime=0)[:-9]),
]

JOBS = [
    ("", deals(4, first="ms:3", include=["solution", "rating", "code", "position"], verify=0.5)),
    ("", deals(20, goal="verdict", keep="summary", rules="golf-c", draw_rule="when-stuck", opening="free")),
    ("", {"find": {"count": 2, "difficulty": "easy", "first": "5", "scan_limit": 500}}),
    ("", {"deals": ["2", {"id": "mine", "board": BOARD_1}, {"id": 7, **PLAYED, "rules": "golf-a"}]}),
    ("?rules=golf-c&include=code", b"id;deal\n=a;1\nb;ms2\n"),
    ("", deals(4, seed="pinned", rules="tripeaks", include=["code", "rules"])),
    ("", {"find": {"count": 2, "difficulty": ["easy", "medium"]}, "seed": "pinned"}),
    ("", {"deals": [{"deal": 2, "solution": "AH draw"}, {"deal": 2, "solution": "AH 9S"}]}),
    ("", deals(3, rules="tripeaks", goal="winning-points", scoring="microsoft", include="simulation", games=50)),
    ("", {"find": {"count": 2, "win_rate": [0.9, 1]}, "layout": PLACED, "rules": "tripeaks", "player": "novice"}),
    ("", {"deals": [2, {"deal": 2, "expect": {"win_rate": [0.5, 1], "solvable": True}}], "games": 10}),
    ("", {"deals": [2, PLAYED], "goal": "replay", "scoring": "windows"}),
    ("", deals(2, seed="pinned", rules="tripeaks", layout=VAULT, goal="verdict", include="position")),
]

COMMANDS = [
    "solve 2 --moves AH,draw --rules golf-c --draw-rule when-stuck --json",
    "hint --deal 2 --peek --opening free --json",
    "verify 2 --solution AH,KD --json",
    "review 2 --moves AH --json",
    "rate 2 --json",
    *(f"deal ms:2 --format {form}" for form in ("board", "json", "solvitaire", "code")),
    "deal 2 --moves AH --format code",
    "batch --first 1 --count 3 --goal verdict --verify 1 --threads 1 --include code",
    "batch --first 1 --count 30 --keep summary",
    "find --count 1 --difficulty hard --first 3 --scan-limit 100 --format ndjson",
    "solve 0",
    "batch --first 1 --count 3 --seed pinned --layout 6x5 --include code",
    "find --count 2 --rules black-hole",
    "simulate 2 --rules golf-c --player skilled --games 100 --json",
    "find --count 1 --rules tripeaks --win-rate 0.33,0.37",
]
