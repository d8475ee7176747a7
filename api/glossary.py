"""What each field and each error code means, for the OpenAPI document."""

from caddie.solver.batch.options import KEEP, PLAN_OPTIONS
from caddie.solver.batch.plans import MAX_DEALS, MAX_FINDS
from caddie.solver.engines.spreads import PERCENTILES
from caddie.solver.formats.sizes import MOST_MOVES
from caddie.solver.formats.text import MAX_ITEM_SIZE
from caddie.solver.game.layouts import MOST_SLOTS, MOST_STOCK
from caddie.solver.game.strict_json import MOST_VALUES

# By "Schema.field" where a name has several meanings, and otherwise by the name alone.
FIELDS = {
    "rules": "The game, and what goes on a king or an ace.",
    "draw_rule": "Whether one may draw while a card could be played.",
    "opening": "How the waste starts.",
    "layout": "Present only if it is not the game's own, or has a name or coordinates.",
    "Layout.name": "As it was given. It changes no deal or code.",
    "cards": "Each slot's centre, if the layout was given so.",
    "card_width": "In the units of `x` and `y`.",
    "card_height": "In the units of `x` and `y`.",
    "x": "Of the card's centre.",
    "y": "Of the card's centre. Pages draw a greater one lower down.",
    "layer": "A card covers those of lower layers that it overlaps.",
    "angle": "In degrees from the x axis towards the y axis, which is clockwise on the pages.",
    "columns": "Each with its exposed card last.",
    "rows": "The cards in each column.",
    "covered_by": "For each slot, from 0, the slots that must be gone before it can be played.",
    "face_down": "Slots that are hidden until nothing covers them.",
    "decks": "How many decks the pack has. In an `endless` one, each card has any rank with equal chance.",
    "jokers": "A joker goes on any card, and any card goes on it.",
    "Layout.columns": "How many columns there are.",
    "Layout.stock": "Cards dealt to the stock, if not all the rest.",
    "GivenLayout.columns": "How many columns there are.",
    "slots": "In the order of dealing, which in TriPeaks is row by row from the left tip. "
    'null is a card that is gone, and "??" one that is face down.',
    "waste": "The pile, with its top card last.",
    "stock": "The cards with the next one first, or how many lie face down.",
    "action": "A play from the table, a draw from the stock, a tap on a card with no rank, or a card from the hand.",
    "column": "Of a play, from 0.",
    "slot": "From 0: of a tap, or of a play in a layout with covered_by.",
    "card": 'As in "TH". A draw in a hint has none.',
    "deal": "The deal's usual name.",
    "start": "The cards before `moves`.",
    "moves": "The moves made, each in full.",
    "position": "The cards as they now lie.",
    "board": "The same as board text.",
    "code": "The start's deal code, or null if it is not a whole deal. It spells out the stock.",
    "notices": "What was passed over or assumed in reading the input, in words for people.",
    # Special cards
    "hand": "The held cards. One may go on any waste, at any time.",
    "spare": "The cards that rewards add to the stock, with the next one first, or how many there are.",
    "streak": "The matches that count towards the streak's next reward.",
    "bombs": "For each slot that still has a bomb, the moves that it has left.",
    "cleared": "Cards that others took away while they showed. A hint knows that they cannot be drawn.",
    "specials": "What is special about a card, by its slot.",
    "fixed": "Cards that every deal has. The other places are dealt from the rest of the pack.",
    "leaves": "By a `match`, as usual. Otherwise it has no rank, and goes by a `tap` or by `itself` once it is free.",
    "adds": "The reward that it gives.",
    "clears": "Slots that go with it, covered or not. They do nothing of their own.",
    "locked_by": "Slots that must be gone before it is free. They do not cover it.",
    "bomb": "The game ends unless it goes within so many moves of being uncovered.",
    "every": "So many matches with no draw between them earn the reward.",
    "on_top": "Whether those cards are drawn next, and not last.",
    **{
        f"{prefix}{name}": text
        for prefix in ("", "Given")
        for name, text in {
            "Layout.hand": "The cards that are held at the start.",
            "Layout.streak": "A reward for matches in a row.",
            "Reward.stock": "So many spare cards join the stock.",
            "Reward.hand": "These cards join the hand.",
            "Fixed.slots": "By slot.",
            "Fixed.waste": "The waste's first card.",
            "Fixed.stock": "By their place in the stock, from 0.",
        }.items()
    },
    # Answers
    "solvable": "Whether the table can be cleared, by a player who knows every card.",
    "cards_left": "The fewest cards that can be left on the table. Under a points goal, those that its line leaves.",
    "points": "Under a points goal: the most that can be had, counted from the game's start.",
    "points_lost": "Under a points goal: how far this move lowers the most that can be had.",
    "played_points": "Under a points goal: what the moves made have earned.",
    "Replay.points": "With `scoring`: what `moves` and the solution have earned, up to any illegal move.",
    "Summary.points": "The spread of the deals' best points.",
    "rounded": "Those of these figures that a batch knows only to three significant digits.",
    "run": "For a run's first card, its second, and so on. A draw ends a run.",
    "step": "Past the end of `run`, each card earns this much more than the one before.",
    "Scoring.slots": 'More for the card of a slot, as in {"4": 1}. Slots count from 0, in the order of dealing.',
    "ranks": 'More for each card of a rank, as in {"7": 1, "K": 1}.',
    "peaks": "More for the first peak to be cleared, the second, and so on. A peak is a slot that covers nothing.",
    "draw": "For each draw.",
    "win": "For clearing the table.",
    "peak": "For every peak, beside what `peaks` gives.",
    "doubles_every": "A run's points double after each so many cards.",
    "peak_factor": "A run's card and a peak earn so many times more for each peak that is gone, with the card's own.",
    "Scoring.start": "The points before the first move.",
    "floor": "The total never falls below this.",
    "stock_card": "For each card that is still in the stock when the table is cleared.",
    "min": "The least.",
    **{f"p{share}": f"The least value that {share}% do not exceed." for share in PERCENTILES},
    "max": "The greatest.",
    "mean": "The mean.",
    "stock_left": "On a win, the most stock cards that can be spared. Otherwise 0.",
    "solution": "Moves to the best result. Without special cards, they have the fewest draws.",
    "status": "`won` if the table is clear, `over` if no move is left, and otherwise `playing`.",
    "best": "The first of `options`, or null if no move is left, or if stopping earns more points than any.",
    "options": "Every legal move, best first: a FairOption each, or with `peek` a PeekOption.",
    "exact": "Whether the chances and any expected points are exact, and not estimates.",
    "win_chance": "From 0 to 1, after this move, for a perfect player who cannot see hidden cards.",
    "expected_cards_left": "The mean score after this move, for such a player.",
    "expected_points": "With `scoring`: the mean points at the game's end, counted from its start, for a player who "
    "makes this move and goes on for points.",
    "reason": "In words, for people.",
    "legal": "Whether every move keeps the rules.",
    "won": "Whether the moves clear the table.",
    "Replay.cards_left": "On the table, after the last legal move.",
    "Replay.stock_left": "In the stock, after the last legal move.",
    "first_illegal": "The move at which the replay stopped, if any.",
    "Illegal.index": "Its place in `solution`, from 0.",
    "runs": "The plays of each run, in order. Only a draw ends one.",
    "checked_by": "A win is replayed by the rules, and a loss is searched again by another method.",
    "steps": "One for each move made.",
    "move": "The move that was made.",
    "before": "The best result before it.",
    "after": "The best result after it.",
    "win_chance_lost": "With `fair`: how far its win chance was below the best move's.",
    "verdict": "With `fair`: a `mistake` gave up over 0.05, and `bad-luck` lost the win without one.",
    "losing_move": "The move that lost the win, from 0, or null if none did.",
    "undo": "How many moves to take back to have the win again.",
    "Exploration.status": "`solved`: the line reaches the aim, whatever the unknown cards are. With a `scoring` "
    "and no `target`, no line can earn more. `look`: its last move turns up an unknown card, so ask again with that "
    "filled in. `impossible`: proven, as no line reaches the aim. This one leads to the best result that there is.",
    "out_of_reach": "The cards seen prove that the aim cannot be reached. A `look` is then for the best result.",
    "Exploration.cards_left": "The cards on the table after the solution.",
    "Exploration.points": "With `scoring`: the total after the solution.",
    "Exploration.undo": "How many of `moves` to take back first.",
    "Exploration.solution": "The moves to make then. A draw of an unknown card names none.",
    "difficulty": "The band of `difficulty_score`. It is null if the deal cannot be won.",
    "difficulty_score": "From 0 to 100. It grows with the cards that the player leaves, the novice's "
    "losses and the critical moves. A deal that cannot be won has 100.",
    "Rating.player": "The simulated player who judged it.",
    **{
        f"{schema}.{name}": text
        for schema in ("Simulation", "SimulationSummary")
        for name, text in {
            "player": "Who played, as a name or a skill. It is a model, and was not measured on people.",
            "games": "How many games were played in all.",
            "win_rate": "The share of them that were won.",
            "mean_cards_left": "On the table, at the end of a game.",
            "cards_left_histogram": "Games, by the cards that they left on the table.",
            "stock_left_histogram": "Won games, by the stock cards that they spared.",
            "points": "With `scoring`: the spread of the games' points, counted from the start.",
        }.items()
    },
    "win_rate_by_stock": "For each smaller number of cards in the stock, the win rate had it been cut there.",
    "close": "The most cards that a close win leaves in the stock, and a near miss on the table.",
    "close_win_rate": "The share of all games that were won with at most `close` cards in the stock.",
    "near_miss_rate": "The share of all games that were lost with at most `close` cards on the table.",
    "close_win_rate_by_stock": "For each smaller stock, the close wins had it been cut there.",
    "near_miss_rate_by_stock": "For each smaller stock, the near misses had it been cut there.",
    "stars": "With `scoring`: the points for one, two and three stars, which about nine in ten, half, and one in ten "
    "of the won games reach. It is empty if no game was won.",
    "Rating.solvable": "Whether the table can be cleared. Like the best result, it is null if cards are not known.",
    "skill": "From 0, the novice, to 100. Give it as `player`.",
    "skill_ci95": "Its 95% interval. It allows for chance, and for how far the levels differ from the model.",
    "fits": "False if even that skill is far from these players.",
    "Calibration.reason": "Why no skill fits, if none does.",
    "typical_miss": "How far a level's win rate is from the expected one beyond chance, as a root mean square.",
    "levels": "Each one that has plays, in the order given.",
    "CalibratedLevel.index": "Its place in the list, from 0.",
    "CalibratedLevel.id": "The row's own, if it has one.",
    "CalibratedLevel.deal": "The deal's usual name, or null for a board or a position.",
    "plays": "As given.",
    "wins": "As given.",
    "CalibratedLevel.win_rate": "Its wins over its plays.",
    "expected_win_rate": "That of the simulated players, at the skill that fits best.",
    "off_by": "The win rate less the expected one.",
    "beyond_chance": "Whether luck alone would miss by that much less than once in a thousand times.",
    "simulation": "With `include: simulation`, but not in a find job.",
    "SimulationSummary.deals": "Those that were simulated, which are the valid rows.",
    "Summary.stock": "The cards that are dealt to the stock.",
    "rating_version": "A deal's rating never changes within a version.",
    "player_win_rate": "The share of 1,000 games that a model player wins.",
    "critical_moves": "The moves of the best line at which some other move loses.",
    "RuleList.rules": "The values of `rules`.",
    "draw_rules": "The values of `draw_rule`.",
    "openings": "The values of `opening`.",
    "Variant.name": "As requests and replies spell it.",
    "title": "A short name for people.",
    "description": "The rule, in a sentence.",
    "played_by": "Programs that play it so.",
    "aliases": "Other names that a request may use.",
    "default": "Whether it applies if none is named.",
    # Jobs
    **dict.fromkeys(
        ("Job.rules", "Job.draw_rule", "Job.opening"), "That of all its deals, or null if a list's rows differ in it."
    ),
    "id": "The job's name in its routes.",
    "state": "A cancelled or failed job can be resumed.",
    "error": "The cause, in words.",
    "solver_version": "The release of Caddie.",
    "key_name": "The name of the key that made it, if that has one.",
    "file_name": "That of its multipart upload, if it had one.",
    **{option.name: option.description for option in (*PLAN_OPTIONS, KEEP)},
    "range": "Its deals, if they are consecutive numbers.",
    "find": "What it looks for, if it is a find job.",
    "first": "The number of the first deal.",
    "count": "How many deals are wanted.",
    "scan_limit": "The most deals to look at. By default 1,000 for each one wanted, and at least 100,000.",
    "scan_limit_reached": "Whether a find job ended with fewer deals than were wanted.",
    "seeded": "Present if its deals are a seed's. The seed is never shown.",
    "storage_bytes": "The room that is held in Redis.",
    "rows_ready": "The rows that can be downloaded now.",
    "progress": "How far it has come.",
    "done": "Deals solved, or found.",
    "total": "Deals to solve, or to find.",
    "deals_per_second": "Lately, or for a job that has stopped, over its whole run.",
    "eta_seconds": "The time to go, if it can be told.",
    "summary": "Totals of the deals done so far.",
    "describes": "Present in a find job, whose totals cover every deal scanned, not only those found.",
    "Summary.deals": "All of them, with error rows.",
    "Summary.solvable": "Those that can be won. It is null where the deals are not all solved.",
    "invalid": "Rows that could not be read.",
    "first_errors": "The first ten of those.",
    "BadRow.index": "Its place in the list, from 0.",
    "BadRow.id": "The row's own, if it has one.",
    "too_hard": "Deals that outgrew their limit on states, work or memory, and so have no verdict.",
    "unscored": "Rows with unseen cards, which have no best result.",
    "expectations": "Rows that have `expect`, by whether it is `met` or `missed`. A bad row counts as missed.",
    "replays": "Rows with a solution or moves, by whether they are `won`, `not_won` or `illegal`. Others are `blank`.",
    "verified": "Deals that the second method has checked.",
    "win_rate": "The share that can be won, of those with a verdict.",
    "win_rate_ci95": "The ends of its 95% Wilson interval.",
    "mean_cards_left": "The mean best score.",
    "cards_left_histogram": "Deals, by their fewest cards left.",
    "stock_left_histogram": "Winnable deals, by the stock cards that they spare.",
    "examples": "For each number of cards left, the first ten deals that have it.",
    "created_at": "When it was accepted, in UTC.",
    "finished_at": "When it stopped, in UTC.",
    "expires_at": "When it and its rows will be deleted, in UTC.",
    "JobPage.jobs": "Newest first.",
    "next_cursor": "Send it as `cursor` for older jobs. It is null on the last page.",
    # Rows of results
    "ResultRow.deal": "The deal's usual name, or null for a board or a position.",
    "ResultRow.index": "Its place in the list, from 0.",
    "ResultRow.id": "The row's own, if it has one.",
    "ResultRow.error": "Why the row could not be read, or was too hard.",
    "ResultRow.moves": "The moves made, as text. The row's result is that of its deal after them.",
    "ResultRow.games": "How many games of the deal were simulated.",
    "ResultRow.win_rate": "The share of them that were won.",
    "ResultRow.mean_cards_left": "On the table, at the end of a simulated game.",
    "ResultRow.cards_left_histogram": "Simulated games, by the cards that they left on the table.",
    "ResultRow.stock_left_histogram": "Those that were won, by the stock cards that they spared.",
    "ResultRow.played_points": "With `scoring`: what the row's moves have earned.",
    "ResultRow.layout": "Null if it is the game's own.",
    "played_cards_left": "On the table, after the row's moves.",
    "played_stock_left": "In the stock, after the row's moves.",
    "simulated_points": "With `scoring`: the spread of the simulated games' points.",
    "expect": "The row's own: ranges of rates, for any `player`, `close` or `scoring` that it names, or `solvable`.",
    "as_expected": "False if the level surely differs from that, or could not be checked. Chance does not fail it.",
    "unexpected": "Why it is not as expected.",
    "best_move": "A fair hint: a card, or `draw`.",
    "hint_exact": "Whether `win_chance` is exact, and not an estimate.",
    # The fleet
    "kernel": "The instruction set that its solver uses.",
    "Status.workers": "How many are alive.",
    "Status.slots": "How many shards they can solve at once.",
    "busy_slots": "How many they are solving.",
    "queue_depth": "Shards that wait for a slot. A job's deals that are not yet cut count as one.",
    "oldest_waiting_seconds": "The longest such wait.",
    "unfinished_shards": "Those of all active jobs, with the ones not yet cut, at the size that they have now.",
    "Status.deals_per_second": "Of the shards that ended in the last 10 to 20 seconds.",
    "Status.jobs": "How many are in each state.",
    "deals_solved": "By all workers, since Redis was first used.",
    "period_seconds": "The length of each period.",
    "ends_at": "When the last whole period ended, in UTC.",
    "periods": "Oldest first.",
    "began_at": "In UTC.",
    "Period.deals_per_second": "Of the shards that ended in it.",
    "questions_per_second": "Of all API servers.",
    "hint_median_ms": "The median time to make a fair hint, to within a tenth. It is null if none was asked.",
    "hint_p95_ms": "The time that 95% of them did not exceed, likewise.",
    "Period.queue_depth": "The most shards that were seen waiting for a slot.",
    "workers": "By host.",
    "name": "The worker's own.",
    "host": "The machine that it runs on.",
    "Worker.slots": "How many shards it can solve at once.",
    "Worker.deals_per_second": "Of one slot, over its last few shards.",
    "last_heartbeat": "When it was last heard from, in UTC.",
    "Health.status": "Anything else is an error.",
    "type": "Always about:blank.",
    "Problem.title": "The HTTP status's phrase.",
    "Problem.status": "The HTTP status.",
    "Problem.code": "What a program should match on. It is stable.",
    "detail": "The cause, for people. Its words may change.",
    "field": "The request's field that is at fault.",
}

# Each has its JSON type. Pages of other origins may read them all.
HEADERS = {
    "Cache-Control": ("string", "Who may keep this reply, and for how long."),
    "Caddie-Results-Complete": ("boolean", "Whether the job has no more rows."),
    "Caddie-Results-Rows": ("integer", "The rows in this reply."),
    "Content-Disposition": ("string", "A name for the file."),
    "ETag": ("string", "Send it as If-None-Match, to get 304 if the reply is the same."),
    "Location": ("string", "The job's path."),
    "Retry-After": ("integer", "The seconds to wait before asking again."),
    "WWW-Authenticate": ("string", "Always Bearer."),
    "X-Request-ID": ("string", "The request's name in the log. It is the one that was sent, if that was fit to use."),
}

ERROR_CODES = {
    400: {
        "bad_request": "The request is not valid HTTP, or it broke off.",
        "invalid_json": "The body is not JSON, or not the right kind.",
        "unreadable_file": "The file is damaged, or in no form that Caddie reads.",
        "no_deals": "The file holds no deals. An empty list gets the same code, with 422.",
    },
    401: {"key_required": "The key is missing or wrong."},
    403: {
        "scope_required": "This key may not do that.",
        "foreign_page": "Another site's page may use jobs only with a key.",
    },
    404: {"job_not_found": "The job has expired, was deleted, or is another key's.", "not_found": "No such route."},
    409: {"rows_not_kept": "The job keeps only its summary.", "newer_format": "A newer Caddie stored the job."},
    413: {"too_large": "The body, or a part of it, is over a limit."},
    422: {
        "unknown_field": "A field is not one of this request's.",
        "missing_field": "A field is missing.",
        "invalid_option": "A field has a value that it cannot take.",
        "one_source_required": "Give exactly one source of cards.",
        "invalid_deal": "That is no deal's name.",
        "deal_out_of_range": "No deal has that number.",
        "rounded_deal_number": "The number has lost digits. Send it as text.",
        "invalid_code": "The deal code has a typo.",
        "invalid_board": "The board text cannot be read as one game.",
        "transposed_board": "The table is in rows, and must be in columns.",
        "invalid_save": "The XML is not a KPat save of Golf.",
        "invalid_position": "The piles do not fit the layout.",
        "too_many_columns": "There are more columns than the layout has.",
        "column_too_tall": "A column is taller than the layout's.",
        "stock_too_large": "The stock is larger than the layout's.",
        "invalid_layout": "The layout cannot be dealt.",
        "invalid_scoring": "The scoring is malformed, names a slot that does not exist, or could overflow.",
        "other_game": "The cards are those of other `rules`, or another `layout`.",
        "invalid_card": "That is not a card of this pack.",
        "integer_card": "An integer could be one of several cards.",
        "face_down_card": "A card is face down where the layout has none.",
        "duplicate_card": "A card is there more often than in the pack.",
        "too_many_cards": "There are more cards than in the pack.",
        "empty_waste": "An empty waste needs another `opening`.",
        "invalid_move": "That is not a move.",
        "ambiguous_move": "The move could be one of several. Name its column or slot.",
        "illegal_move": "One of `moves` breaks the rules.",
        "stock_order_required": "The answer needs cards that were not given.",
        "hidden_card_required": "A face-down card has been uncovered, and was not given.",
        "too_hard": "The request outgrew its limit on work or memory, so there is no answer.",
        "too_many_rows": "The job would keep more rows than there is room for.",
        "idempotency_key_reused": "That Idempotency-Key came with another request.",
    },
    429: {"rate_limited": "Wait for Retry-After.", "too_many_jobs": "Too many jobs are active."},
    500: {"internal_error": "Caddie failed.", "solver_disagreement": "Two methods disagree. Please report it."},
    503: {
        "overloaded": "Wait for Retry-After.",
        "jobs_unavailable": "Redis cannot be used.",
        "draining": "The server is about to stop. Only its readiness probes say so.",
        "no_workers": "No worker is alive.",
    },
    507: {"storage_full": "Other jobs hold the room.", "no_space": "The server has no room for the upload."},
}

_ERROR_ROWS = "\n".join(
    f"| {status} | `{code}` | {meaning} |" for status, codes in ERROR_CODES.items() for code, meaning in codes.items()
)
INTRODUCTION = f"""\
Golf Solitaire and its family, solved exactly. A question takes one of `deal`, `board` and `position`, and is answered
at once. A job solves many deals on the workers.

<details><summary>Keys</summary>

If the server has keys, every route under `/v1` needs one. On this page, press Authorize.

```
curl -H 'Authorization: Bearer KEY' 'http://127.0.0.1:8000/v1/hint?deal=2'
```

A `hint` key may ask for fair hints, a `solve` key any question, and others may run jobs too.

</details>
<details><summary>Limits</summary>

| What | Limit |
|---|---|
| A question's body | {MAX_ITEM_SIZE // 1024} KiB, and {MOST_VALUES:,} JSON values |
| Moves | {MOST_MOVES} |
| A layout | {MOST_SLOTS} cards on the table, and {MOST_STOCK} in the stock |
| A range | {MAX_DEALS:,} deals |
| Deals to find | {MAX_FINDS:,} |
| An upload | {{upload_bytes:,}} bytes, and {{upload_rows:,}} rows |
| The rate limit | 6,000 requests a minute for each key, unless the operator has set another |

</details>
<details><summary>Error codes</summary>

An error is a Problem, sent as `application/problem+json`.

| Status | `code` | Means |
|---|---|---|
{_ERROR_ROWS}

</details>
"""
