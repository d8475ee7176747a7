// Finds deals of the level, and puts each in the pack. Any tab of this page takes up a search that has not ended.

import { post } from "../api.js";
import { byId, formFields, redraw } from "../dom.js";
import { isUnanswered, sendRequest } from "../jobs/sending.js";
import { keepingFocus } from "../jobs/steady.js";
import { isActive } from "../jobs/words.js";
import { readDesign } from "./design.js";
import { playFields } from "./forms.js";
import { Kept } from "./kept.js";
import { addLevels } from "./pack.js";
import { drawPack } from "./pack-panel.js";
import { follow, mayPass, rowsOf } from "./running.js";
import { RATES, searchWords } from "./words.js";

const GAMES_OF_A_LEVEL = 10_000; // for its rates and its stars
const UNANSWERED = "It is not known whether the last search started. Finding the same deals again will take it up.";

const search = new Kept("caddie-level-search", {});
let followed = null;

const fraction = (percent) => Number((Math.min(Math.max(percent, 0), 100) / 100).toFixed(6));

/** The ranges that the form gives, by rate. */
function wantedRates() {
  const { target, tolerance, ...ends } = formFields(byId("find-form"));
  if (target) Object.assign(ends, { least_win_rate: target - tolerance, most_win_rate: +target + +tolerance });
  const given = Object.keys(RATES).filter((name) => `least_${name}` in ends || `most_${name}` in ends);
  return Object.fromEntries(
    given.map((name) => [name, [ends[`least_${name}`] ?? 0, ends[`most_${name}`] ?? 100].map(fraction)]),
  );
}

function draw(trouble = "") {
  const { isRunning = false, isStopped, news = "" } = search.value;
  keepingFocus(() => {
    byId("find-stop").hidden = !isRunning;
    byId("find-start").disabled = isRunning;
  });
  if (isRunning && isStopped) redraw(byId("find-state"), `Stopping the search. ${trouble}`.trim());
  else redraw(byId("find-state"), trouble || (!isRunning && isUnanswered() ? UNANSWERED : news));
}

/** Unless a later search has taken its place. */
function amend(id, changes) {
  if (search.value.id === id) search.value = { ...search.value, ...changes };
  draw();
}

/** The job may have ended by itself meanwhile. */
const cancel = (id) =>
  post(`/v1/jobs/${id}/cancel`, {}, { quiet: true }).catch((error) => error.status === 409 || Promise.reject(error));

/** After Stop no more deals are taken, however long the job went on before it could be told. */
const hasMore = (job) => search.value.id === job.id && !search.value.isStopped && search.value.taken < job.rows_ready;

async function collect(job) {
  const { id, taken, play, expect, isStopped } = search.value;
  if (id !== job.id) return;
  if (isStopped && isActive(job)) await cancel(id);
  const rows = hasMore(job) ? await rowsOf(job, taken) : [];
  // Another tab may have taken these rows meanwhile.
  if (rows.length && hasMore(job) && search.value.taken === taken) {
    const added = addLevels(rows.map((row) => ({ row, play, expect })));
    amend(id, { taken: taken + rows.length, repeats: search.value.repeats + rows.length - added });
    drawPack();
  }
  amend(id, { news: searchWords(job, search.value), isRunning: isActive(job) || hasMore(job) });
}

export async function followSearch() {
  const { id, isRunning } = search.value;
  draw();
  if (!isRunning || id === followed) return;
  followed = id;
  await follow(id, { onNews: collect, onTrouble: draw }).catch((error) => {
    const cause = error.status === 404 ? "The server no longer has this search." : error.message;
    amend(id, { news: `${cause} The pack keeps the deals that had come.`, isRunning: false });
  });
  if (followed === id) followed = null;
}

/** Every form is read before the first wait, so what is typed after the click is for the next search. */
export async function startSearch(signal) {
  const { count, seed, goal } = formFields(byId("find-form"));
  const [play, rates] = [playFields(), wantedRates()];
  const { rules } = await readDesign(signal);
  const request = {
    ...rules,
    ...play,
    ...(play.scoring && { goal }),
    seed,
    games: GAMES_OF_A_LEVEL,
    include: ["solution", "position", "rules", "simulation"],
    find: { count: Number(count), ...rates },
  };
  const { id } = await sendRequest(request).finally(draw);
  search.value = { id, play, expect: { solvable: true, ...rates }, taken: 0, repeats: 0, isRunning: true };
  followSearch();
}

/** The wish is kept with the search, so whichever tab next reaches the server passes it on. */
export async function stopSearch() {
  const { id } = search.value;
  amend(id, { isStopped: true });
  await cancel(id).catch((error) => mayPass(error) || Promise.reject(error));
}
