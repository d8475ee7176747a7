// Keeps a copy of the play page, for when the server cannot be reached. The server's own always comes first.

// They are relative to this script, as a proxy may mount Caddie under a prefix.
const PATHS = {{ paths | tojson }}.map((path) => new URL(path, location).pathname);
const PATIENCE_MS = 4000;

const copies = () => caches.open("caddie-play");
const copyOf = (path) => copies().then((cache) => cache.match(path)).catch(() => undefined);

// The pages that came from the copy. Their files do too, so that none waits for the server again.
const copiedPages = new Set();

self.addEventListener("install", (event) => {
  self.skipWaiting();
  event.waitUntil(copies().then((cache) => cache.addAll(PATHS)));
});

/** A cache that is full or broken costs only the copy, and never the reply. */
const keep = (path, reply) => copies().then((cache) => cache.put(path, reply)).catch(() => {});

async function freshOrKept(event, path) {
  const copy = await copyOf(path);
  if (copy && copiedPages.has(event.clientId) && event.request.mode !== "navigate") return copy;
  const replies = [fetch(event.request).catch(() => null)];
  if (copy && event.request.mode === "navigate") replies.push(new Promise((end) => setTimeout(end, PATIENCE_MS)));
  const fresh = await Promise.race(replies);
  if (fresh?.ok) event.waitUntil(keep(path, fresh.clone()));
  if (fresh?.status < 500 || !copy) return fresh ?? Response.error();
  if (event.resultingClientId) copiedPages.add(event.resultingClientId);
  return copy;
}

self.addEventListener("fetch", (event) => {
  const { pathname } = new URL(event.request.url);
  if (PATHS.includes(pathname)) event.respondWith(freshOrKept(event, pathname));
});
