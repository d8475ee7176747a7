// Follows a job to its end.

import { get, post, send } from "../api.js";
import { resultsPath } from "../jobs/downloads.js";
import { isActive } from "../jobs/words.js";

const [FIRST_POLL_MS, LAST_POLL_MS] = [100, 1000];

/** The job goes on through these, so it is worth another look. */
export const mayPass = ({ offline, status }) => offline || status >= 500 || [401, 403, 429].includes(status);

/** `onNews` gets the job at each look, and `onTrouble` the words for a look that failed. Either may be repeated. */
export async function follow(id, { signal, onNews, onTrouble }) {
  for (let wait = FIRST_POLL_MS; ; wait = Math.min(1.2 * wait, LAST_POLL_MS)) {
    try {
      const job = await get(`/v1/jobs/${id}`, { signal, quiet: true });
      signal?.throwIfAborted();
      await onNews(job);
      if (!isActive(job)) return job;
    } catch (error) {
      signal?.throwIfAborted();
      if (!mayPass(error)) throw error;
      onTrouble(`${error.message} Still trying…`);
      wait = Math.max(wait, 1000 * (error.retryAfter ?? 0));
    }
    await new Promise((resolve) => setTimeout(resolve, wait));
  }
}

export async function rowsOf(job, offset = 0) {
  const body = await send(`${resultsPath(job, "ndjson")}&offset=${offset}`, { quiet: true });
  return (await body.text()).split("\n").filter(Boolean).map(JSON.parse);
}

/** Runs a job that is of no use afterwards, and gives it with any `rows`. `say` gets `wordsFor` it, or for its trouble. */
export async function runBriefly(request, { signal, say, wordsFor }) {
  const { id } = await post("/v1/jobs", request);
  // If this fails, the job still ends and expires by itself.
  const discard = () => send(`/v1/jobs/${id}`, { method: "DELETE", quiet: true, keepalive: true }).catch(() => {});
  signal.addEventListener("abort", discard); // at once, since the page may be closing
  async function onNews(job) {
    say(job.state === "queued" ? "Waiting for a worker…" : wordsFor(job));
    if (job.state === "done" && job.keep === "rows") job.rows = await rowsOf(job);
  }
  try {
    const job = await follow(id, { signal, onNews, onTrouble: say });
    signal.throwIfAborted();
    if (job.state !== "done") throw new Error(job.error ? `The job failed. ${job.error}` : "The job was stopped.");
    return job;
  } finally {
    signal.removeEventListener("abort", discard);
    discard();
  }
}
