import assert from "node:assert/strict";
import { test } from "node:test";

import { given } from "./page.js";
import { DRAW, FOUR, SIX, fork, lose, play, win } from "./rounds.js";
import { Round } from "../../../api/static/play/round.js";
import { droppedNews, endName } from "../../../api/static/play/words.js";

const ACTIONS = ["move", "undo", "hint", "peek", "watch", "review", "lead", "name", "share", "end"];
const standing = (round) => [round.state, round.isOpen, ACTIONS.filter((action) => round.allows(action)).join(" ")];

test("each game offers the solver's moves, and shows no hidden card", () => {
  for (const { name, start, rules, steps } of given.traces) {
    const round = new Round({ start, rules });
    for (const { place, ...expected } of steps) {
      const found = {
        legal: round.legalMoves.map((move) => round.placeOf(move) ?? "draw").sort(),
        shown: round.table.map(({ card }) => card).sort(),
        cardsLeft: round.cardsLeft,
      };
      expected.legal.sort();
      assert.deepEqual(found, expected, `${name}, after ${round.moves.length} moves`);
      if (place !== null) play(round, [place === "draw" ? DRAW : place]);
    }
  }
});

test("each state allows its own actions", () => {
  assert.deepEqual(standing(fork()), ["playing", true, "move hint peek watch lead name share"]);
  assert.deepEqual(standing(play(fork(), [FOUR])), ["playing", true, ACTIONS.join(" ")]);
  assert.deepEqual(standing(win(fork())), ["won", false, "undo review lead name share"]);
  assert.deepEqual(standing(lose(fork())), ["lost", false, "undo review name share"]);
  assert.deepEqual(standing(lose(fork({ along: "explore" }))), ["stuck", true, "undo lead name share end"]);
  assert.deepEqual(standing(win(fork(), { bySolution: true })), ["watched", false, "undo review share"]);
  assert.deepEqual(standing(fork({ gaveUp: true })), ["givenUp", false, "share"]);
  assert.deepEqual(standing(fork({ finished: true })), ["finished", false, "share"]);
});

test("a card that nobody named stops play until it is named", () => {
  const round = play(fork({ start: { columns: [["4S"]], waste: ["9H"], stock: 1 } }), [DRAW]);
  assert.deepEqual(standing(round), ["needsCard", true, "undo name end"]);
  round.name("stock:0", "5C");
  assert.equal(play(round, [FOUR]).state, "won");
});

test("a correction takes back the moves that rested on the slip", () => {
  const round = win(fork());
  round.name("table:0:0", "9C");
  assert.equal(
    droppedNews(round, round.dropIllegalMoves()),
    "Move 2, “Play the 9 of clubs”, no longer fits the cards. It was taken back, with 1 later move.",
  );
  assert.deepEqual(
    round.moves.map(({ column }) => column),
    [FOUR],
  );
});

test("a correction tells at once, even while another card is asked for", () => {
  const round = play(fork({ start: { columns: [["9C", "4S"]], waste: ["5H"], stock: 1 } }), [FOUR, DRAW]);
  round.name("table:0:0", "8C");
  assert.deepEqual([round.dropIllegalMoves().length, round.state], [0, "needsCard"]);
  round.name("waste:0", "9H");
  assert.deepEqual([round.dropIllegalMoves().length, round.state], [2, "playing"]);
});

test("under a scoring, to stop is to give up only short of a target", () => {
  for (const [fields, name, state] of [
    [{}, "Give up", "givenUp"],
    [{ scoring: "microsoft" }, "Finish", "finished"],
    [{ scoring: "microsoft", target: 100, points: 100 }, "Finish", "finished"],
    [{ scoring: "microsoft", target: 101, points: 100 }, "Give up", "givenUp"],
    [{ scoring: "microsoft", target: 0 }, "Give up", "givenUp"],
  ]) {
    const round = play(fork(fields), [FOUR]);
    assert.equal(endName(round), name);
    round.end();
    assert.equal(round.state, state);
  }
});

test("a player who moves on from a solution makes its moves their own", () => {
  assert.equal(play(play(fork(), [FOUR], { bySolution: true }), [FOUR, SIX]).state, "won");
});

test("a fair question holds only the size of the stock", () => {
  const { position } = play(fork(), [FOUR]).hintRequest;
  assert.deepEqual(position, { columns: [["5C"], ["6D"]], waste: ["5H", "4S"], stock: 1 });
});
