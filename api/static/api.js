// Calls to the public routes. The end of an outage is announced as a "reconnect" event.

import { askForKey, hasKey, keyHeaders, showKeyButton } from "./key.js";
import { siteUrl } from "./site.js";

export const PATIENCE_MS = 30_000;
const GATEWAY_STATUSES = [502, 503, 504];
const PROBE_MS = 5000;

let probe = null;

function reconnect() {
  clearInterval(probe);
  probe = null;
  window.dispatchEvent(new Event("reconnect"));
}

window.addEventListener("online", reconnect);

/** The browser says when its own network is back, but not when the server is, so that is asked until it answers. */
function unreachable() {
  probe ??= setInterval(() => get("/healthz", { patience: PROBE_MS }).then(reconnect, () => {}), PROBE_MS);
  return Object.assign(new Error("The server cannot be reached."), { offline: true });
}

const parsed = (body) =>
  body
    .text()
    .then(JSON.parse)
    .catch(() => null);

/** A response with its whole body. It is given up after `patience` milliseconds of silence. */
async function exchange(path, { signal, patience = PATIENCE_MS, headers, ...options }) {
  const controller = new AbortController();
  const stop = () => controller.abort();
  let timer = setTimeout(stop, patience);
  function transform(chunk, output) {
    clearTimeout(timer);
    timer = setTimeout(stop, patience);
    output.enqueue(chunk);
  }
  signal?.addEventListener("abort", stop);
  try {
    signal?.throwIfAborted();
    const request = { ...options, headers: { ...headers, ...keyHeaders() }, signal: controller.signal };
    const response = await fetch(siteUrl(path), request);
    return [response, await new Response(response.body?.pipeThrough(new TransformStream({ transform }))).blob()];
  } catch {
    throw signal?.aborted ? signal.reason : unreachable();
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
  }
}

function failure({ status, headers }, problem) {
  // Caddie's own refusals have a code, so this one is from a proxy that has nothing behind it.
  if (!problem?.code && GATEWAY_STATUSES.includes(status)) return unreachable();
  const refusal = `${hasKey() ? "That key was not accepted" : "This server needs a valid key"}. Press Key to give one.`;
  const message = status === 401 ? refusal : (problem?.detail ?? `The server answered ${status}.`);
  const { code, field } = problem ?? {};
  return Object.assign(new Error(message), { status, code, field, retryAfter: Number(headers.get("Retry-After")) });
}

/** Gives the reply's body as a Blob. A failure has the problem's `status`, `code` and `field`, or `offline`. A `quiet`
 * call never asks for a key. */
export async function send(path, { quiet = false, ...options } = {}) {
  const [response, body] = await exchange(path, options);
  if (response.ok) return body;
  if (response.status === 401) showKeyButton();
  if (response.status === 401 && !quiet && (await askForKey())) return send(path, options);
  throw failure(response, await parsed(body));
}

/** A reply that is not JSON is from something in Caddie's place, such as a hotel's login page. */
export const get = async (path, options) => (await parsed(await send(path, options))) ?? Promise.reject(unreachable());

export const post = (path, fields = {}, options = {}) =>
  get(path, {
    ...options,
    method: "POST",
    headers: { ...options.headers, "Content-Type": "application/json" },
    body: JSON.stringify(fields),
  });
