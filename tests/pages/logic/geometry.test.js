import assert from "node:assert/strict";
import { test } from "node:test";

import { given } from "./page.js";
import { geometry } from "../../../api/static/play/geometry.js";

const range = (count, each = (index) => index) => Array.from({ length: count }, (_, index) => each(index));

const TRIPEAKS = given.games.rules.tripeaks.layout.covered_by;
const DIAMOND = [[1, 2], [3, 4], [4, 5], [6], [6, 7], [7], [8], [8], []];
const SHAPES = {
  tripeaks: TRIPEAKS,
  diamond: DIAMOND,
  "a funnel, which one card holds shut": [[3], [3, 4], [4], [5], [5], []],
  "towers of three heights": [[1], [2], [], [], [5], []],
  "columns that list every card on them": range(15, (slot) =>
    range(2 - Math.floor(slot / 5), (n) => slot + 5 * (n + 1)),
  ),
};
const WIDE = {
  "30 open cards": range(30, () => []),
  "30 cards on one": [range(30, (slot) => slot + 1), ...range(30, () => [])],
  "a wall of 30": [...range(29, (slot) => [29 + slot, 30 + slot]), ...range(30, () => [])],
};

/** The same layout, with its slots in an order such as an editor's ids might give. */
function renumbered(coveredBy) {
  const order = [...coveredBy.keys()].sort((one, other) => Math.sin(7 * one) - Math.sin(7 * other));
  return order.map((slot) => coveredBy[slot].map((cover) => order.indexOf(cover)));
}

function drawn(coveredBy) {
  const { spots, tall, ...size } = geometry({ covered_by: coveredBy });
  const at = spots.map(([spot]) => spot);
  const touch = (one, other) => Math.abs(at[one].x - at[other].x) < 1 && Math.abs(at[one].y - at[other].y) < tall;
  const lyingOn = (slot) =>
    range(at.length).filter((top) => top !== slot && touch(top, slot) && at[top].z >= at[slot].z);
  return { at, lyingOn, ...size };
}

function blockersOf(coveredBy, slot) {
  const found = new Set(coveredBy[slot]);
  for (const each of found) for (const cover of coveredBy[each]) found.add(cover);
  return found;
}

test("a card lies only under its blockers, and is shaded if it could look free before it is", () => {
  const tangles = given.levels.map(({ rules }) => rules.layout.covered_by).filter(Boolean);
  assert.ok(tangles.length > 20);
  for (const coveredBy of [...tangles, ...Object.values({ ...SHAPES, ...WIDE })]) {
    const { at, lyingOn } = drawn(coveredBy);
    for (const slot of coveredBy.keys()) {
      const [blockers, name] = [blockersOf(coveredBy, slot), `slot ${slot} of ${JSON.stringify(coveredBy)}`];
      assert.deepEqual(
        lyingOn(slot).filter((top) => !blockers.has(top)),
        [],
        name,
      );
      const shown = new Set(lyingOn(slot).flatMap((top) => [top, ...blockersOf(coveredBy, top)]));
      assert.equal(at[slot].apart, Number(shown.size < blockers.size), name);
    }
  }
});

for (const [name, coveredBy] of Object.entries(SHAPES)) {
  test(`${name}: every blocker is drawn, however the slots are numbered`, () => {
    for (const each of [coveredBy, renumbered(coveredBy)]) assert.ok(drawn(each).at.every(({ apart }) => !apart));
  });
}

test("TriPeaks lies in its usual rows, in the order of its slots", () => {
  const { at } = drawn(TRIPEAKS);
  assert.deepEqual(
    [...at.keys()].sort((one, other) => at[one].y - at[other].y || at[one].x - at[other].x),
    range(28),
  );
  assert.equal(new Set(at.map(({ y }) => y)).size, 4);
});

for (const [name, coveredBy] of Object.entries(WIDE)) {
  test(`${name}: the cards stay large`, () => {
    const { across, down } = drawn(coveredBy);
    assert.ok(across < 16 && down < 9, `${across} by ${down}`);
  });
}
