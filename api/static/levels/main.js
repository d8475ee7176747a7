// The levels page: draw a layout, choose its stock, and find deals for it.

import { byId, formFields, labelOf, redraw } from "../dom.js";
import { clearError, reporting, showError } from "../errors.js";
import { drawCurves, measureCurves } from "./curves.js";
import { drawDesign, exampleText, readDesign } from "./design.js";
import { findPack, markIfOutdated, packActions } from "./pack.js";

const TYPING_MS = 300;
const KEPT_FORM = "caddie-level"; // in the tab's own storage, so that a reload loses nothing

const form = byId("design-form");
const running = new Map(); // from a task to what aborts it
let [shown, timer] = [null, null];

/** A task gives way to a later one of its kind, and then says nothing more. */
async function alone(task, button = null) {
  running.get(task)?.abort();
  const controller = new AbortController();
  running.set(task, controller);
  button?.setAttribute("aria-busy", "true");
  try {
    await task(controller.signal);
  } catch (error) {
    if (!controller.signal.aborted) throw error;
  } finally {
    if (running.get(task) === controller) button?.removeAttribute("aria-busy");
  }
}

async function preview(signal) {
  shown = null;
  try {
    shown = await readDesign(signal);
    drawDesign(shown);
    clearError();
  } catch (error) {
    if (signal.aborted) return;
    const control = form.elements[error.field];
    redraw(byId("preview-facts"), "This is not the level in the form, which could not be read.");
    showError(error, control && labelOf(control)); // The focus stays, since the designer may still be typing.
  }
  byId("preview").classList.toggle("stale", !shown);
  drawCurves(shown);
  markIfOutdated(shown);
}

async function chart(signal) {
  try {
    await measureCurves(await readDesign(signal), signal);
  } finally {
    if (!signal.aborted) drawCurves(shown);
  }
}

const pack = async (signal) => findPack(await readDesign(signal), signal);

for (const [name, value] of Object.entries(JSON.parse(sessionStorage.getItem(KEPT_FORM)) ?? {})) {
  form.elements[name].value = value;
}
form.onsubmit = (event) => event.preventDefault();
form.oninput = ({ target }) => {
  if (target.name !== "stock") running.get(chart)?.abort();
  sessionStorage.setItem(KEPT_FORM, JSON.stringify(formFields(form)));
  clearTimeout(timer);
  timer = setTimeout(alone, TYPING_MS, preview);
};
byId("example").onclick = () => {
  form.elements.layout.value = exampleText();
  form.elements.stock.value = "";
  form.elements.layout.dispatchEvent(new Event("input", { bubbles: true }));
};
byId("chart-start").onclick = reporting(() => alone(chart, byId("chart-start")));
byId("pack-form").onsubmit = reporting(() => alone(pack, byId("pack-start")));
for (const [id, action] of Object.entries(packActions)) byId(id).onclick = reporting(action);
window.addEventListener("pagehide", () => running.get(chart)?.abort());
window.addEventListener("keychange", () => shown || alone(preview));
window.addEventListener("pageshow", () => alone(preview)); // The browser may have filled the form in again.
