import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";

import { storage } from "./page.js";
import { Kept, keyOf } from "../../../api/static/levels/kept.js";
import { addLevels, moveUp, pack, recordChecks, removeLevels } from "../../../api/static/levels/pack.js";
import { nearestStock, soundStocks } from "../../../api/static/levels/stocks.js";
import { packWords, searchWords, starsRemark } from "../../../api/static/levels/words.js";

beforeEach(() => storage.clear());

const level = (card, rules = "golf-b") => ({ row: { position: { waste: [card] }, rules } });
const cards = () => pack.value.map(({ row }) => row.position.waste).join("");

test("a deal joins the pack once under each set of rules", () => {
  assert.equal(addLevels([level("A"), level("2"), level("A")]), 2);
  assert.equal(addLevels([level("2"), level("2", "golf-a")]), 1);
  assert.equal(cards(), "A22");
});

test("a removal is undone among the levels that have come since", () => {
  addLevels([..."A23"].map((card) => level(card)));
  const [undoOne, undoAll] = [removeLevels(1, 1), removeLevels(0, Infinity)];
  addLevels([level("K")]);
  undoAll();
  undoOne();
  assert.equal(cards(), "A23K");
});

test("a check stays with its level, though the pack changed while it ran", () => {
  addLevels([level("A"), level("2")]);
  const sent = pack.value;
  moveUp(1);
  addLevels([level("K")]);
  recordChecks(sent, [{ as_expected: true }, { as_expected: false }]);
  assert.deepEqual(
    pack.value.map(({ check }) => check?.as_expected),
    [false, true, undefined],
  );
  assert.equal(packWords(pack.value), "3 levels, of which 1 failed the check.");
  assert.equal(packWords(pack.value.slice(1)), "2 levels, of which 1 not yet checked.");
});

test("what the browser has no room for lasts as long as the page, and is known to be unsaved", (context) => {
  const kept = new Kept("work", []);
  const full = context.mock.method(localStorage, "setItem", () => assert.fail("QuotaExceededError"));
  kept.value = [1];
  assert.deepEqual([kept.value, kept.isSaved], [[1], false]);
  full.mock.restore();
  kept.value = [...kept.value, 2];
  assert.deepEqual([storage.get("work"), kept.isSaved], ["[1,2]", true]);
});

test("the order of a layout's fields makes no other level", () => {
  assert.equal(
    keyOf({ layout: { stock: 3, cards: [{ x: 0, y: 1 }] } }),
    keyOf({ layout: { cards: [{ y: 1, x: 0 }], stock: 3 } }),
  );
  assert.notEqual(keyOf({ hand: ["A", "2"] }), keyOf({ hand: ["2", "A"] }));
});

test("no stock is offered that starves a reward or lacks a fixed card, unless every one starves a reward", () => {
  const stocks = (more, opening = "turned") => soundStocks({ columns: 5, rows: 4, ...more }, opening);
  const ends = (...level) => [stocks(...level)[0], stocks(...level).at(-1)];
  const adding = (stock) => ({ specials: { 5: { adds: { stock } } } });
  assert.deepEqual(ends({}), [0, 31]);
  assert.deepEqual(ends(adding(2)), [0, 29]);
  assert.deepEqual(ends(adding(2), "draw-first"), [1, 30]);
  assert.deepEqual(ends({ streak: { every: 5, adds: { stock: 1 } }, fixed: { stock: { 3: "K" } } }), [4, 27]);
  assert.deepEqual(ends(adding(32)), [0, 31]);
  assert.equal(nearestStock([1, 2], [0.5, 0.1, 0.2, 0.5], 0.5), 2);
});

test("stars that are equal are remarked on", () => {
  assert.match(starsRemark([2300, 2300, 2300]), /all earned the same/);
  assert.match(starsRemark([2300, 2400, 2400]), /only two totals/);
  assert.deepEqual([starsRemark([1, 2, 3]), starsRemark([])], [null, null]);
});

test("a search that ended before Stop could reach it is told as stopped", () => {
  const job = { state: "done", rules: "tripeaks", find: { count: 60 }, summary: { deals: 900 }, notices: [] };
  assert.match(searchWords(job, { taken: 2, isStopped: true }), /^The search was stopped. Found 2 of 60 deals/);
});
