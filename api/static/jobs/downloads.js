// Saves a job's rows as a file.

import { get, send } from "../api.js";
import { element } from "../dom.js";
import { hasKey } from "../key.js";
import { siteUrl } from "../site.js";

export const resultsPath = (job, format) => `/v1/jobs/${job.id}/results?format=${format}`;

const save = (name, href) => element("a", { href, download: name }).click();

export function saveAs(name, blob) {
  const href = URL.createObjectURL(blob);
  save(name, href);
  setTimeout(URL.revokeObjectURL, 60_000, href);
}

export async function download(job, format) {
  const [name, path] = [`caddie-${job.id}.${format}`, resultsPath(job, format)];
  // A link cannot carry a key, so with one the file passes through memory.
  if (hasKey()) return saveAs(name, await send(path));
  await get(`/v1/jobs/${job.id}`); // A link to a job that has gone would fail in silence.
  save(name, siteUrl(path));
}
