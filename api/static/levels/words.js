// Players, rates and searches, in words.

import { number, percent, plural } from "../dom.js";
import { GAMES, rulesName } from "../games.js";
import { isActive, playerName } from "../jobs/words.js";

/** Their titles, by their names in a request. Each is a share of all games. */
export const RATES = Object.fromEntries(GAMES.rates);

const and = new Intl.ListFormat("en");

export const rangeText = (ends) => ends.map((end) => `${Number((100 * end).toFixed(2))}%`).join(" to ");

export const dealName = ({ deal }) => (deal.startsWith("golf") ? null : deal.replace("pysolfc:", ""));

export const inPageWords = (text) =>
  text
    .replace(/\w+_rate\b/g, (name) => name.replaceAll("_", " "))
    .replace("Without a scan_limit, this", "This")
    .replace(/`(\w+)`/g, "“$1”");

/** Stars are equal only where the wins earned fewer totals than there are stars. */
export function starsRemark(stars) {
  const totals = new Set(stars).size;
  if (totals === stars.length) return null;
  return totals === 1
    ? "This player's wins all earned the same, so each gets three stars"
    : "This player's wins earned only two totals, so two stars need the same";
}

function ending({ state, error, scan_limit_reached: isShort, notices }) {
  if (state === "cancelled") return "The search was stopped.";
  if (state === "failed") return `The search failed. ${error}`;
  return (
    isShort &&
    !notices.length &&
    "Such deals are rare with this stock: choose one that brings the chart nearer to what you ask."
  );
}

/** `taken` of the job's deals have come to the page, and the pack had `repeats` of those already. */
export function searchWords(job, { taken, repeats, isStopped }) {
  const { state, find, player, summary } = job;
  const notices = job.notices.map(inPageWords);
  if (state === "queued") return ["Waiting for a worker…", ...notices].join(" ");
  const wanted = Object.keys(RATES).flatMap((name) =>
    find[name] ? `${rangeText(find[name])} ${RATES[name].toLowerCase()}` : [],
  );
  return [
    ending(isStopped ? { state: "cancelled" } : job),
    `Found ${number(taken)} of ${plural(find.count, "deal")}${wanted.length ? ` with ${and.format(wanted)} (${playerName(player)})` : ""}.`,
    `Looked at ${plural(summary.deals, "deal")} of ${rulesName(job)}${isActive(job) ? " so far…" : "."}`,
    summary.too_hard && `Passed over ${number(summary.too_hard)} that were too hard to solve.`,
    repeats && `The pack had ${number(repeats)} already: ask for more deals, or give another seed.`,
    ...notices,
  ]
    .filter(Boolean)
    .join(" ");
}

export const checkWords = (check) => (check.as_expected ? "As expected" : inPageWords(check.unexpected));

export function packWords(levels) {
  if (!levels.length) return "The deals that you find are collected here, from any layout.";
  const checked = levels.filter(({ check }) => check);
  const failed = checked.filter(({ check }) => !check.as_expected).length;
  const size = plural(levels.length, "level");
  if (failed) return `${size}, of which ${number(failed)} failed the check.`;
  if (!checked.length) return `${size}, not yet checked.`;
  if (checked.length === levels.length) return `${size}, checked and as expected.`;
  return `${size}, of which ${number(levels.length - checked.length)} not yet checked.`;
}
