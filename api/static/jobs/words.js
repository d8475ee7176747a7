// A job, in words.

import { number, percent, plural } from "../dom.js";

const either = new Intl.ListFormat("en", { type: "disjunction" });

export const isActive = (job) => job.state === "queued" || job.state === "running";

/** Only none reads as 0%, and only all as 100%. */
export function share(part) {
  if (part > 0 && part < 0.00005) return "<0.01%";
  return part < 1 && part >= 0.99995 ? ">99.99%" : percent(part, 2);
}

/** A job of hard deals solves fewer than one a second. */
export const speed = (rate) => (rate < 10 ? String(Number(rate.toPrecision(2))) : number(rate));

export const pointsText = (spread, name) => `${spread.rounded?.includes(name) ? "about " : ""}${number(spread[name])}`;

export const playerName = (player) => (isNaN(player) ? player : `skill ${player}`);

export function jobName({ range, find, player, seeded, file_name: file, progress }) {
  const secret = seeded ? "secret " : "";
  if (range) return `${plural(range.count, `${secret}deal`)} from ${range.first}`;
  if (!find) return `${file ?? "A list"}, ${plural(progress.total, "row")}`;
  const rates = find.win_rate
    ? ` at ${find.win_rate.map((end) => percent(end, 1)).join(" to ")} (${playerName(player)})`
    : "";
  return `Find ${plural(find.count, `${secret}${either.format([find.difficulty ?? "winnable"].flat())} deal`)}${rates}`;
}

export function stateText(job) {
  if (!job.scan_limit_reached) return `The job is ${job.state}. ${job.error ?? ""}`;
  const found = `${number(job.progress.done)} of ${number(job.progress.total)}`;
  return `The job is done. It hit its scan limit of ${plural(job.find.scan_limit, "deal")}, and found only ${found}.`;
}

const solvedDeals = ({ deals, invalid, too_hard: tooHard = 0, unscored = 0 }) => deals - invalid - tooHard - unscored;

/** A rate that leaves some deals out says how many it is of. */
export function winRate(summary) {
  const [rate, solved] = [share(summary.win_rate), solvedDeals(summary)];
  return solved < summary.deals ? `${rate} of the ${number(solved)} solved` : rate;
}

/** The hard deals are no fair sample of the rest, so the true rate can lie far outside the interval. */
export function tooHardText({ find, summary }) {
  const { too_hard: tooHard, solvable } = summary;
  if (!tooHard) return "";
  const all = solvedDeals(summary) + tooHard;
  const fact = `${number(tooHard)} of ${plural(all, "deal")} ${tooHard === 1 ? "was" : "were"} too hard to solve.`;
  const [least, most] = [solvable, solvable + tooHard].map((wins) => share(wins / all));
  const doubt = find || solvable === null ? "" : ` So anything from ${least} to ${most} of them may be winnable.`;
  return `${fact}${doubt} To solve more, raise the states under “Checks and limits”.`;
}

export const timeLeft = ({ state, progress: { eta_seconds: seconds } }) =>
  state === "running" && seconds !== null ? duration(seconds) : null;

function duration(seconds) {
  const units = [
    [86400, "days"],
    [3600, "h"],
    [60, "min"],
  ];
  const [size, name] = units.find(([length]) => seconds >= 2 * length) ?? [1, "s"];
  return `${Math.ceil(seconds / size)} ${name}`;
}
