// The server counts a round's points, so they come after its moves, and in an outage long after.

import { post } from "../api.js";
import { withStandIns } from "./naming.js";
import { isCounted, keepPoints, keptRounds } from "./store.js";

const ALWAYS_REACHED = -1_000_000_000;

/** Only `explore` counts on from what was earned before. To a target that is reached, it leads nowhere. */
export async function countPoints(round, signal) {
  const { start, rules, moves, scoring, earned, request: whole, aim } = withStandIns(round);
  const [path, request] = earned
    ? ["/v1/explore", { ...whole, ...aim, target: ALWAYS_REACHED }]
    : ["/v1/verify", { position: start, ...rules, solution: moves, scoring }];
  return (await post(path, request, { signal, quiet: true })).points;
}

/** Counts the kept rounds that were left without their points, and says how many. A failure waits for next time. */
export async function countKept() {
  const waiting = keptRounds().filter((round) => round.scoring && round.hasBegun && !isCounted(round));
  const count = async (round) => keepPoints(Object.assign(round, { points: await countPoints(round) }));
  return (await Promise.allSettled(waiting.map(count))).length;
}
