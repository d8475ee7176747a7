import assert from "node:assert/strict";
import { test } from "node:test";

import { given } from "./page.js";
import { level, play } from "./rounds.js";
import { missingSpots, objection } from "../../../api/static/play/naming.js";
import { Round } from "../../../api/static/play/round.js";
import { moveNews, refusal } from "../../../api/static/play/words.js";

const sorted = (items) => items.map((item) => JSON.stringify(item)).sort();
const withoutDrawnCard = (move) => (move.action === "draw" ? { action: "draw" } : move);

function perft(round, length) {
  if (!length) return 1;
  return round.legalMoves.reduce((count, move) => {
    round.make(move, false);
    const lines = perft(round, length - 1);
    round.takeBack(1);
    return count + lines;
  }, 0);
}

test("each level has as many sequences of moves as the referee counts", () => {
  for (const { name, start, rules, counts } of given.levels) {
    const found = counts.map((_, length) => perft(new Round({ start, rules }), length));
    assert.deepEqual(found, counts, name);
  }
});

test("along a game, and from each of its positions, the moves and the player's view are the referee's", () => {
  const complete = ({ hand = [], ...seen }) => {
    const stock = seen.stock.length ?? seen.stock;
    return {
      streak: 0,
      bombs: {},
      cleared: [],
      ...seen,
      stock,
      spare: seen.spare?.length ?? seen.spare ?? 0,
      hand: hand.toSorted(),
    };
  };
  for (const { name, start, rules, moves, steps } of given.levels) {
    for (const [made, { position, legal, seen }] of steps.entries()) {
      for (const round of [
        new Round({ start, rules, moves: moves.slice(0, made) }),
        new Round({ start: position, rules }),
      ]) {
        const where = `${name}, after ${made} moves`;
        assert.deepEqual(sorted(round.legalMoves.map(withoutDrawnCard)), sorted(legal), where);
        assert.deepEqual(complete(round.hintRequest.position), complete(seen), where);
      }
    }
  }
});

test("a move says all that it did, and a locked card says what it waits for", () => {
  const specials = {
    0: { leaves: "itself", adds: { stock: 2, hand: ["JOKER"] } },
    1: { locked_by: [2] },
    3: { bomb: 2 },
  };
  const start = { slots: ["*", "6D", "4S", "KD"], waste: ["5H"], stock: [], spare: ["2C", "3C"] };
  const round = level({ covered_by: [[2], [], [], []], specials }, start);
  assert.equal(refusal(round, 1), "Locked until row 2 card 1 is gone.");
  const before = round.position;
  assert.equal(
    moveNews(play(round, [2]), before),
    "Played the 4 of spades. 1 other card went too. The stock gained 2 cards. Your hand gained a joker. " +
      "That unlocked 1 card. A bomb goes off in 1 move.",
  );
  assert.equal(play(round, ["hand-JOKER"]).state, "lost");
});

test("playing along asks for a spare card once it is drawn, and for a card that was cleared at once", () => {
  const specials = { 0: { leaves: "itself", adds: { stock: 1, on_top: true }, clears: [1] } };
  const round = level(
    { covered_by: [[], [], []], specials },
    { slots: ["*", "??", "4S"], waste: ["9H"], stock: 1, spare: 1 },
  );
  assert.deepEqual(missingSpots(round), ["table:1:0"]);
  round.name("table:1:0", "K");
  assert.deepEqual(missingSpots(play(round, [undefined])), ["spare:0"]);
  round.name("spare:0", "5");
  assert.equal(play(round, [2]).state, "won");
});

test("an endless pack never runs out of a rank", () => {
  const start = { columns: [["7", "7", "7", "7", "??"]], waste: ["9"], stock: 0 };
  assert.match(objection(level({ columns: 1, rows: 5 }, start), "table:0:4", "7"), /all have been seen/);
  assert.equal(objection(level({ columns: 1, rows: 5, decks: "endless" }, start), "table:0:4", "7"), undefined);
});
