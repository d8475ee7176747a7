import assert from "node:assert/strict";
import { test } from "node:test";

import { given } from "./page.js";
import { DRAW, level, play } from "./rounds.js";
import { remove, resizeStock, restore, setCounters, stockRange } from "../../../api/static/play/midway.js";
import { Round } from "../../../api/static/play/round.js";

const standing = ({ position: { piles, stock, hand, streak, bombs } }) => [piles, stock.length, hand, streak, bombs];

test("a level can be joined where a game of it stands, and put back as it was dealt", () => {
  for (const { name, start, rules, moves } of given.levels) {
    const played = new Round({ start, rules, moves });
    const [joined, { position }] = [played.after(0), played];
    for (const { slot } of joined.dealt.table) if (!position.cardAt(slot)) remove(joined, slot);
    const { hand, streak, bombs, stock } = position;
    setCounters(joined, { hand, streak, bombs: Object.fromEntries(bombs) });
    const [least, most] = stockRange(new Round({ ...joined, start: { ...joined.start, stock: 0 } }));
    assert.ok(least <= stock.length && stock.length <= most, name);
    resizeStock(joined, stock.length);
    assert.deepEqual(standing(joined), standing(played), name);
    restore(joined);
    const [restored, dealt] = [joined, played.after(0)].map((round) => [round.cardsLeft, ...standing(round).slice(1)]);
    assert.deepEqual(restored, dealt, name);
  }
});

test("after moves, the stock is sized as it shows, and keeps every card that was seen", () => {
  const round = level({ columns: 1, rows: 1, stock: 9 }, { columns: [["K"]], waste: ["5"], stock: [..."234", "??"] });
  play(round, [DRAW, DRAW, DRAW]).takeBack(1);
  assert.deepEqual(stockRange(round), [1, 7]);
  resizeStock(round, 3);
  assert.deepEqual([round.start.stock, round.dropIllegalMoves()], [[..."234", "??", "??"], []]);
});

test("a stock of another size no longer has its fixed cards in their places", () => {
  const layout = { columns: 1, rows: 1, stock: 3, fixed: { stock: { 0: "JOKER" } } };
  const round = level(layout, { columns: [["K"]], waste: ["5"], stock: ["JOKER", "??", "??"] });
  resizeStock(round, 2);
  assert.deepEqual(round.start.stock, ["??", "??"]);
  restore(round);
  assert.deepEqual(round.start.stock, ["JOKER", "??", "??"]);
});
