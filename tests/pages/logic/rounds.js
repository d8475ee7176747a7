// Small rounds for the tests.

import "./page.js";
import { Round } from "../../../api/static/play/round.js";

export const [FOUR, SIX, DRAW] = [0, 1, undefined];

/** Playing the 4 wins, and playing the 6 loses. */
export const fork = (fields = {}) =>
  new Round({
    start: { columns: [["5C", "4S"], ["6D"]], waste: ["5H"], stock: ["KD"] },
    rules: { rules: "golf-b", draw_rule: "any-time", opening: "turned" },
    ...fields,
  });

export const level = (layout, start) =>
  fork({ start, rules: { rules: "golf-b", draw_rule: "any-time", opening: "turned", layout } });

export function play(round, places, { bySolution = false } = {}) {
  for (const place of places) round.make(round.moveAt(place), bySolution);
  return round;
}

export const win = (round, options) => play(round, [FOUR, FOUR, SIX], options);

export const lose = (round) => play(round, [SIX, DRAW]);
