import assert from "node:assert/strict";
import { test } from "node:test";

import { DRAW, FOUR, SIX, fork, level, play } from "./rounds.js";
import { nextPart, planOf } from "../../../api/static/play/leading.js";
import { moveName } from "../../../api/static/play/words.js";

test("a long lead comes in parts that count on, and each part moves only as far as it shows", () => {
  const start = { columns: [[..."A23456789TJQ"]], waste: ["J"], stock: ["2", "9", "K"] };
  const whole = play(level({ columns: 1, rows: 12 }, start), [DRAW, DRAW, DRAW, ...Array(12).fill(0)]);
  const round = play(whole.after(0), [0]);
  const plan = planOf(round, { status: "solved", undo: 1, solution: whole.moves });
  const parts = [];
  for (let part; (part = nextPart(plan, round)).steps.length; ) {
    for (const { undo, moves } of part.steps) {
      if (undo) round.takeBack(undo);
      for (const move of moves) round.make(move, false);
    }
    parts.push([part.count, part.words[0], part.words.length, round.cardsLeft]);
  }
  assert.deepEqual(parts, [
    ["Steps 1 to 6 of 14", "Undo 1 move", 6, 8],
    ["Steps 7 to 12 of 14", "Play the 8", 6, 2],
    ["Steps 13 to 14 of 14", "Play the 2", 2, 0],
  ]);
});

test("a plan lapses when the player strays from it, or the aim changes", () => {
  const plan = planOf(fork({ id: 1 }), { status: "solved", undo: 0, solution: play(fork(), [FOUR, FOUR]).moves });
  assert.deepEqual(nextPart(plan, play(fork({ id: 1 }), [FOUR])).words, ["Play the 5 of clubs"]);
  assert.equal(nextPart(plan, play(fork({ id: 1 }), [SIX])), null);
  assert.equal(nextPart(plan, fork({ id: 1, scoring: "windows" })), null);
});

test("a lead claims no more than its reply has proven", () => {
  const solution = play(fork(), [FOUR]).moves;
  const title = (aim, reply) => {
    const round = fork().aimAt(aim);
    return nextPart(planOf(round, { undo: 0, solution, cards_left: 2, points: 100, ...reply }), round).title;
  };
  const [scoring, impossible] = ["microsoft", { status: "impossible", out_of_reach: true }];
  const best = "These moves end with 100 points and 2 cards left, the best there is:";
  assert.equal(title({ scoring }, { status: "solved" }), best);
  assert.match(title({ scoring, target: 900 }, { ...impossible, cards_left: 0 }), /100 points and a clear table, the/);
  assert.match(title({}, impossible), /^There is no way to clear the table.* 2 cards left, the best there is:$/);
  assert.match(title({}, { ...impossible, notices: ["Unproven."] }), /end with 2 cards left:$/);
  assert.match(title({ scoring, target: 900 }, { ...impossible, status: "look" }), /no way to reach 900.*card:$/);
});

test("a move says which card it means, wherever another that shows looks the same", () => {
  const words = (layout, cards, place) => {
    const round = level(layout, { ...cards, waste: ["9"], stock: 0 });
    return moveName(round, round.moveAt(place));
  };
  const inColumns = (...columns) => words({ columns: 2, rows: 2 }, { columns }, 0);
  assert.equal(inColumns(["T"], ["T", "4"]), "Play the 10 of column 1");
  assert.equal(inColumns(["T"], ["TH"]), "Play the 10 of column 1");
  assert.equal(inColumns(["TS"], ["TH"]), "Play the 10 of spades");
  assert.equal(inColumns(["JOKER"], ["J"]), "Play the joker");
  const peak = { covered_by: [[1, 2], [], []] };
  assert.equal(words(peak, { slots: ["T", "4", "T"] }, 2), "Play the 10 on the right");
  assert.equal(words(peak, { slots: ["T", "T", "T"] }, 2), "Play the 3rd 10 from the left");
  assert.equal(words({ ...peak, face_down: [0] }, { slots: ["T", "4", "T"] }, 2), "Play the 10");
  assert.equal(words({ covered_by: [[1], []] }, { slots: ["T", "T"] }, 1), "Play the 10 at row 2 card 1");
});
