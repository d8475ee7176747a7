// Saves a job's rows as a file.

import { send } from "../api.js";
import { element } from "../dom.js";
import { hasKey } from "../key.js";
import { siteUrl } from "../site.js";

export const resultsPath = (job, format) => `/v1/jobs/${job.id}/results?format=${format}`;

export async function download(job, format) {
  const path = resultsPath(job, format);
  // A link cannot carry a key, so with one the file passes through memory.
  const href = hasKey() ? URL.createObjectURL(await send(path)) : siteUrl(path);
  element("a", { href, download: `caddie-${job.id}.${format}` }).click();
  if (hasKey()) setTimeout(URL.revokeObjectURL, 60_000, href);
}
