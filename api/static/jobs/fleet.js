// Draws the fleet and its workers.

import { byId, note, number, redraw, table } from "../dom.js";
import { drawFigures } from "./figures.js";
import { speed } from "./words.js";

export function drawFleet(status, workers) {
  drawFigures(byId("fleet"), {
    Workers: number(status.workers),
    "Busy slots": `${status.busy_slots} of ${status.slots}`,
    "Queued shards": number(status.queue_depth),
    "Deals a second": speed(status.deals_per_second),
  });
  byId("no-workers").hidden = status.workers > 0;
  const rows = workers.map((worker) => [
    worker.name,
    worker.kernel,
    String(worker.slots),
    worker.deals_per_second === null ? "" : speed(worker.deals_per_second),
  ]);
  redraw(
    byId("workers"),
    rows.length ? table(["Worker", "Kernel", "Slots", "Deals a second, each slot"], rows) : note("None."),
  );
}

export function clearFleet() {
  for (const id of ["fleet", "history", "workers"]) redraw(byId(id));
  byId("no-workers").hidden = true;
}
