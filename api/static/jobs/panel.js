// The chosen job. Its buttons act on the job that it shows, and on no other.

import { post, send } from "../api.js";
import { byId, element, moment, note, number, percent, plural, redraw, table } from "../dom.js";
import { layoutText, pickRules, rulesName } from "../games.js";
import { addressOfDeal } from "../play/links.js";
import { scoreHistogram, throughputChart } from "./charts.js";
import { download } from "./downloads.js";
import { drawFigures } from "./figures.js";
import { optionPhrases } from "./options.js";
import { duration, isActive, jobName, stateText, tooHardText, winRate } from "./words.js";

const MOST_SAMPLES = 600;

let shown = null;
let samples = [];

export function hideJob() {
  shown = null;
  byId("job").hidden = true;
}

function facts(job) {
  return [
    rulesName(job),
    ...optionPhrases(job),
    job.keep === "rows" && job.include.length && `with ${job.include.join(", ")}`,
    `made ${moment(job.created_at)}`,
    job.expires_at && `expires ${moment(job.expires_at)}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** A find job's summary is of the deals scanned, so its rates would pass for those of the deals found. */
function figures({ find, state, progress, summary }) {
  const isRated = !find && summary.win_rate !== null;
  const ifAny = (count) => (count ? number(count) : null);
  return {
    [find ? "Found" : "Done"]: `${number(progress.done)} of ${number(progress.total)}`,
    "Deals scanned": find ? number(summary.deals) : null,
    "Deals a second": ifAny(progress.deals_per_second),
    "Time left": state === "running" && progress.eta_seconds !== null ? duration(progress.eta_seconds) : null,
    [summary.replays ? "Deals that could be won" : "Winnable"]: isRated ? winRate(summary) : null,
    "95% interval": isRated ? summary.win_rate_ci95.map((end) => percent(end, 2)).join("–") : null,
    "Best points, median": summary.points ? number(summary.points.p50) : null,
    "Best points, range": summary.points ? `${number(summary.points.min)}–${number(summary.points.max)}` : null,
    "Simulated wins": summary.simulation ? percent(summary.simulation.win_rate, 2) : null,
    "Checked twice": ifAny(summary.verified),
    "Solutions that win": summary.replays ? number(summary.replays.won) : null,
    "Legal, with no win": ifAny(summary.replays?.not_won),
    "Illegal solutions": ifAny(summary.replays?.illegal),
    "No solution given": ifAny(summary.replays?.blank),
    "Bad rows": ifAny(summary.invalid),
    "Too hard": ifAny(summary.too_hard),
    "With unseen cards": ifAny(summary.unscored),
  };
}

function badRows({ keep, summary: { invalid, first_errors: errors = [] } }) {
  const rest =
    invalid > errors.length &&
    `${plural(invalid - errors.length, "more bad row")}.${keep === "rows" ? " The download has each one's cause." : ""}`;
  const hasIds = errors.some(({ id }) => id !== undefined);
  const rows = errors.map(({ index, id = "", error }) => [String(index), ...(hasIds ? [String(id)] : []), error]);
  const headings = ["Index", ...(hasIds ? ["Id"] : []), "Why it is a bad row"];
  return [rows.length && table(headings, rows), rest && note(rest)].filter(Boolean);
}

function notices({ notices: texts }) {
  if (!texts?.length) return [];
  const items = texts.map((text) => element("li", {}, text));
  return [element("figcaption", {}, "Passed over or assumed in reading the deals"), element("ul", {}, items)];
}

/** A list's rows may have rules of their own, so only a range's deals can be opened by name. */
function exampleLink(job, cards) {
  const deal = job.range && job.summary.examples?.[cards]?.[0];
  return deal ? element("a", { href: addressOfDeal(deal, pickRules(job)), title: deal }, "Play one") : null;
}

export function drawJob(job) {
  const { progress, summary, rows_ready: rows } = job;
  if (shown?.id !== job.id) samples = [];
  if (job.state === "running" && (progress.deals_per_second || samples.length)) {
    samples = [
      ...samples.slice(1 - MOST_SAMPLES),
      { seconds: performance.now() / 1000, rate: progress.deals_per_second },
    ];
  }
  shown = job;
  byId("job").hidden = false;
  redraw(byId("job-title"), jobName(job));
  redraw(byId("job-facts"), facts(job));
  byId("job-layout").hidden = !job.layout;
  redraw(byId("job-layout-text"), job.layout ? layoutText(job.layout) : "");
  redraw(byId("job-state"), stateText(job));
  Object.assign(byId("job-progress"), { max: progress.total, value: progress.done });
  drawFigures(byId("job-figures"), figures(job));
  redraw(byId("too-hard"), tooHardText(job));
  redraw(byId("notices"), notices(job));
  redraw(byId("bad-rows"), badRows(job));
  const ready = `${plural(rows, "row")} can be downloaded${isActive(job) ? " so far" : ""}.`;
  redraw(byId("job-rows"), job.keep === "rows" ? ready : "This job keeps only its summary.");
  byId("csv").disabled = byId("ndjson").disabled = rows === 0;
  byId("cancel").disabled = !isActive(job);
  byId("resume").disabled = job.state !== "cancelled" && job.state !== "failed";
  // Beside players' own solutions, a chart of best play would pass for theirs.
  const counts = !job.find && !summary.replays && summary.win_rate !== null && summary.cards_left_histogram;
  redraw(byId("throughput"), samples.length > 1 ? throughputChart(samples) : []);
  redraw(byId("histogram"), counts ? scoreHistogram(counts, (cards) => exampleLink(job, cards)) : []);
}

async function remove() {
  const job = shown;
  if (!confirm(`Delete “${jobName(job)}” and its rows?`)) return;
  await send(`/v1/jobs/${job.id}`, { method: "DELETE" });
  if (shown?.id !== job.id) return;
  history.replaceState(null, "", location.pathname);
  hideJob();
}

/** By the id of its button. */
export const jobActions = {
  csv: () => download(shown, "csv"),
  ndjson: () => download(shown, "ndjson"),
  cancel: () => post(`/v1/jobs/${shown.id}/cancel`),
  resume: () => post(`/v1/jobs/${shown.id}/resume`),
  delete: remove,
};
