"""Files as people have them, each with the deals that it holds. Run as a program, it solves a folder of them."""

import io
import json
import random
import sys
from contextlib import redirect_stdout, suppress
from pathlib import Path

NAMES = ["Anna", "Max", "Min", "Zoë", "Mean", "hole 7", "", "O'Neil"]
COLUMNS = {
    "note": ["", "Black Hole", "golf-c", "rows", "a, b"],
    "variant": ["A", "B", "control"],
    "layout": ["portrait", "landscape"],
    "solution": ["yes", "no", "see notes"],
    "moves played": ["37", "12"],
    "score": ["3", "9"],
}
TITLES = ["", "My deals\n\n", "Week 3 of 2026\n\n"]


def _sheet(chance, numbers):
    others = chance.sample(sorted(COLUMNS), chance.randrange(3))
    rows = [[chance.choice(NAMES), str(n), *(chance.choice(COLUMNS[name]) for name in others)] for n in numbers]
    rows.insert(0, [chance.choice(["id", "Player"]), chance.choice(["deal", "Game number", "seed"]), *others])
    delimiter = chance.choice(",;\t")
    return "".join(delimiter.join(f'"{cell}"' if "," in cell else cell for cell in row) + "\n" for row in rows)


def _board(chance, position, *, suits):
    def pile(cards):
        return " ".join(str(card)[: 1 + suits] for card in cards)

    headers = [f"Talon: {pile(position.stock)}", f"Foundations: {pile(position.waste[-1:])}"]
    columns = [pile(column) for column in position.columns]
    if chance.random() < 0.3:
        columns = [f"<{text[:2].strip()}> {text[2:]}" if len(text) > 4 else text for text in columns]
    return "\n".join([*chance.sample(headers, 2), *(column or ":" for column in columns)]) + "\n"


def generate(count):
    """Each file's bytes, its rules, and the games in it."""
    from caddie.solver import read_game, solve

    chance = random.Random(20)
    for _ in range(count):
        kind = chance.choice(["list", "sheet", "sheet", "boards", "boards", "json", "decks"])
        rules = "tripeaks" if kind == "decks" else chance.choice(["golf-a", "golf-b"])
        numbers = [chance.randint(1, 12) for _ in range(3)]
        numbers.append(chance.choice([sum(numbers), len(numbers), max(numbers)]))
        games = [read_game(number, rules=rules) for number in numbers]
        if kind == "boards":
            lines = [solve(game).solution for game in games]
            games = [
                game.after(*line[: chance.choice([0, len(line) - 3])]) for game, line in zip(games, lines, strict=True)
            ]
            suits = chance.random() < 0.5
            boards = [_board(chance, game.position, suits=suits) for game in games]
            text = chance.choice(["", "\n", "\nNext deal\n"]).join(boards)
        elif kind == "decks":
            decks = [(*game.start.slots, *game.start.waste, *game.start.stock) for game in games]
            text = "".join(" ".join(map(str, deck)) + "\n" for deck in decks)
        elif kind == "json":
            text = json.dumps([game.start.to_json() for game in games], indent=chance.choice([None, 1]))
        else:
            text = _sheet(chance, numbers) if kind == "sheet" else "".join(f"{number}\n" for number in numbers)
        text = (text if kind == "json" else chance.choice(TITLES) + text).replace("\n", chance.choice(["\n", "\r\n"]))
        yield text.encode(chance.choice(["utf-8", "utf-8-sig", "cp1252", "utf-16"])), rules, games


def _scores(path):
    """By the command line, which every release has."""
    from caddie.cli.main import main

    sys.argv = ["caddie", "batch", str(path), "--rules", path.suffix[1:], "--format", "ndjson", "--threads", "1"]
    with redirect_stdout(io.TextIOWrapper(io.BytesIO())) as output, suppress(SystemExit):
        main()
    return [(row["cards_left"], row["stock_left"]) for row in map(json.loads, output.buffer.getvalue().splitlines())]


if __name__ == "__main__":
    print(json.dumps({path.stem: _scores(path) for path in Path(sys.argv[1]).iterdir()}))
