import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";

import { storage } from "./page.js";
import { DRAW, FOUR, SIX, fork, lose, play, win } from "./rounds.js";
import { linkTo, requestFromLink } from "../../../api/static/play/links.js";
import {
  keepPoints,
  keepRound,
  keptRounds,
  markIfSeen,
  recordResult,
  results,
} from "../../../api/static/play/store.js";
import { opensAfresh, resultWords, roundName } from "../../../api/static/play/summaries.js";

beforeEach(() => storage.clear());

const scores = () => results().map(({ cardsLeft, firstCardsLeft }) => [cardsLeft, firstCardsLeft]);

test("a round has one result, its best, which remembers the first", () => {
  for (const finish of [lose, win, lose]) recordResult(finish(fork({ id: 1 })));
  assert.deepEqual(scores(), [[0, 2]]);
});

test("the player's result stands before a watched one", () => {
  const watched = win(fork({ id: 1 }), { bySolution: true });
  for (const round of [watched, lose(fork({ id: 1 })), watched]) recordResult(round);
  assert.deepEqual(scores(), [[2, undefined]]);
});

test("giving up never earns what a solution did", () => {
  function giveUp(id, ownMoves) {
    const round = play(play(fork({ id, marks: ["watched"] }), [FOUR], { bySolution: true }), ownMoves);
    round.end();
    recordResult(round);
    return scores()[0];
  }
  assert.deepEqual(giveUp(1, []), [3, undefined]);
  recordResult(lose(fork({ id: 2 })));
  assert.deepEqual(giveUp(2, []), [2, undefined]);
  assert.deepEqual(giveUp(2, [FOUR]), [2, undefined]);
});

test("points join a result when they come, and then decide which finish was the best", () => {
  function finish(places, points) {
    const round = play(fork({ id: 1, scoring: "windows" }), places);
    keepRound(round);
    recordResult(round);
    const before = results().map(resultWords);
    keepPoints(Object.assign(round, { points }));
    assert.equal(keptRounds()[0].points, points);
    return [...before, ...results().map(resultWords)];
  }
  assert.deepEqual(finish([SIX, DRAW], 11), ["2 left", "2 left, 11 points"]);
  assert.deepEqual(finish([FOUR, FOUR, SIX], 10), ["2 left, 11 points", "2 left, 11 points"]);
  assert.deepEqual(finish([DRAW], 12), ["2 left, 11 points", "3 left, 12 points (first 11 points)"]);
});

test("a result keeps its scoring and its points, whatever is chosen afterwards", () => {
  const count = (round, scoring, points) => keepPoints(Object.assign(round.aimAt({ scoring }), { points }));
  const listed = () => results().map((result) => [result.scoring, resultWords(result)]);
  const [scored, plain] = [lose(fork({ id: 1, scoring: "microsoft" })), lose(fork({ id: 2 }))];
  for (const round of [scored, plain]) recordResult(round);
  count(scored, "microsoft", 100);
  for (const round of [scored, plain]) count(round, "pysolfc", -51);
  const before = [
    [null, "2 left"],
    ["microsoft", "2 left, 100 points"],
  ];
  assert.deepEqual(listed(), before);
  const again = win(scored.after(0));
  recordResult(again);
  count(again, "pysolfc", 7);
  assert.deepEqual(listed(), [["pysolfc", "Won, 7 points"], ...before]);
});

test("points and a target stay with their scoring, over a reload too, and a run goes with any", () => {
  const joined = { scoring: "microsoft", target: 9000, points: 1100, run: 3 };
  keepRound(fork().aimAt(joined));
  function choose(scoring) {
    const [round] = keptRounds();
    keepRound(round.aimAt(round.aimUnder(scoring)));
    return round.aim;
  }
  assert.deepEqual(["windows", "", "microsoft"].map(choose), [{ scoring: "windows", run: 3 }, {}, joined]);
});

test("a link holds the whole aim, and what is no number in it is passed over", () => {
  const aim = { scoring: '{"run": [1, 2]} // &=#', target: 0, points: -5, run: 2 };
  assert.deepEqual(fork().aimAt(requestFromLink(linkTo(fork().aimAt(aim)))).aim, aim);
  assert.deepEqual(fork().aimAt({ scoring: "windows", target: "many", run: "" }).aim, { scoring: "windows" });
});

test("rounds played along go by their first cards, which later ones do not change", () => {
  const nameOf = (round) => roundName(round, linkTo(round));
  const rules = { rules: "tripeaks", draw_rule: "any-time", opening: "turned" };
  const slots = [...Array(18).fill("??"), ..."7TQ42K9A35"];
  const round = fork({ start: { slots, waste: ["6"], stock: 23 }, rules, marks: ["along"] });
  assert.equal(nameOf(round), "Played along: 7 10 Q 4 2 K");
  round.name("table:9:0", "J");
  assert.equal(nameOf(round), "Played along: 7 10 Q 4 2 K");
  assert.equal(nameOf(fork()), "A board: 4♠\uFE0E 6♦\uFE0E");
});

test("a result is no link if its first cards were never named", () => {
  recordResult(fork({ id: 1, gaveUp: true }));
  recordResult(fork({ id: 2, gaveUp: true, start: { columns: [["4"], ["??"]], waste: ["5"], stock: 1 } }));
  assert.deepEqual(results().map(opensAfresh), [false, true]);
});

test("cards that were seen or peeked at are marked in a new round", () => {
  const marksNow = (round = fork({ id: 9 })) => markIfSeen(round) ?? round.marks;
  assert.deepEqual(marksNow(), []);
  recordResult(lose(fork({ id: 1 })));
  assert.deepEqual(marksNow(), ["again"]);
  assert.deepEqual(marksNow(fork({ id: 9, scoring: "windows" })), ["again"]);
  keepRound(fork({ id: 2, marks: ["review"] }));
  assert.deepEqual(marksNow(), ["again", "peeked"]);
});

test("idle rounds are forgotten, and an unfinished one never is", () => {
  const unfinished = play(fork({ id: 1 }), [FOUR]);
  keepRound(unfinished);
  for (let id = 2; id < 40; id++) keepRound(fork({ id }));
  assert.equal(keptRounds().length, 21);
  assert.deepEqual(keptRounds().at(-1), unfinished);
});
