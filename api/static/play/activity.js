// What the page is busy with: a request, or the playing of a solution. There is one activity at a time, and a newer
// one, or a move by the player, stops it.

let current = null;

export function stopActivity() {
  current?.controller.abort();
  current?.button?.removeAttribute("aria-busy");
  current?.onStop?.();
  current = null;
}

/** Runs `work(signal)` while its button, if any, shows that it is working, and gives the outcome to `use`. Work that
 * was stopped has no outcome and no error, and calls `onStop` at once. */
export async function perform(button, work, use = () => {}, onStop = null) {
  if (button && current?.button === button) return;
  stopActivity();
  const { controller } = (current = { button, onStop, controller: new AbortController() });
  button?.setAttribute("aria-busy", "true");
  const [outcome] = await Promise.allSettled([work(controller.signal)]);
  if (controller.signal.aborted) return;
  current.onStop = null;
  stopActivity();
  if (outcome.status === "rejected") throw outcome.reason;
  return use(outcome.value);
}
