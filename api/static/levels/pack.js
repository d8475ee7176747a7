// The pack: the levels that the searches have found, in the designer's order.
//
// A level has the `row` that was found, the request fields of `play` that its rates hold for, what to `expect` of it, and
// once it has been checked, the verdict of its `check`. It is stored as JSON, so a new field needs a default.

import { pickRules } from "../games.js";
import { Kept, keyOf } from "./kept.js";

export const pack = new Kept("caddie-level-pack-v1", []);

/** Levels with the same cards and rules are one level, whatever they were found for. */
const identity = ({ row }) => keyOf([row.position, pickRules(row)]);

/** Puts those that the pack lacks at that place, and gives their number. */
export function addLevels(levels, place = Infinity) {
  const known = new Set(pack.value.map(identity));
  const fresh = levels.filter((level) => !known.has(identity(level)) && known.add(identity(level)));
  pack.value = pack.value.toSpliced(place, 0, ...fresh);
  return fresh.length;
}

/** Gives a function that puts them back, among whatever has come since. */
export function removeLevels(place, count) {
  const levels = pack.value;
  pack.value = levels.toSpliced(place, count);
  return () => addLevels(levels.slice(place, place + count), place);
}

export function moveUp(place) {
  const levels = pack.value;
  if (place > 0) pack.value = levels.toSpliced(place - 1, 2, levels[place], levels[place - 1]);
}

/** The pack may have changed since those levels were sent to be checked. */
export function recordChecks(levels, rows) {
  const verdicts = rows.map(({ as_expected, unexpected, error }) => ({
    as_expected,
    unexpected: [unexpected, error].filter(Boolean).join(" "),
  }));
  const checks = new Map(levels.map((level, place) => [identity(level), verdicts[place]]));
  pack.value = pack.value.map((level) => ({ ...level, check: checks.get(identity(level)) ?? level.check }));
}
