// The levels page: draw a layout, choose its stock, find deals for it, and collect them in a pack.

import { byId, labelOf, redraw } from "../dom.js";
import { clearError, reporting, showError } from "../errors.js";
import { GAMES, layoutText } from "../games.js";
import { pressButtonsOnce } from "../presses.js";
import { drawCurves, measureCurves, useStock } from "./curves.js";
import { drawDesign, readDesign } from "./design.js";
import { EXAMPLES } from "./examples.js";
import { fillIn, keepFieldInSight, keepForms, preferLayoutsStock, restoreForms } from "./forms.js";
import { pack } from "./pack.js";
import { checkPack, drawPack, levelActions, packActions } from "./pack-panel.js";
import { followSearch, startSearch, stopSearch } from "./search.js";

const TYPING_MS = 300;
const CHARTING = "caddie-charting"; // set while the chart is measured, so that it goes on when the tab comes back

const form = byId("design-form");
const running = new Map(); // from a task to what aborts it
let [shown, timer, offered] = [null, null, ""];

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
  try {
    drawDesign((shown = await readDesign(signal)));
    clearError();
  } catch (error) {
    if (signal.aborted) return;
    shown = null;
    const control = form.elements[error.field];
    redraw(byId("preview-facts"), "This is not the level in the form, which could not be read.");
    showError(error, control && labelOf(control)); // The focus stays, since the designer may still be typing.
  }
  byId("preview").classList.toggle("stale", !shown);
  drawCurves(shown);
}

async function chart(signal) {
  sessionStorage.setItem(CHARTING, "yes");
  try {
    await measureCurves(await readDesign(signal), signal, () => drawCurves(shown));
  } finally {
    if (!signal.aborted) sessionStorage.removeItem(CHARTING);
  }
}

function onInput({ target }) {
  const changed = target.closest("form");
  keepForms();
  if (target.name !== "stock" && [form, byId("player-form")].includes(changed)) {
    running.get(chart)?.abort();
    sessionStorage.removeItem(CHARTING);
  }
  if (changed !== form) return drawCurves(shown);
  clearTimeout(timer);
  timer = setTimeout(alone, TYPING_MS, preview);
}

/** A layout that the designer has typed may be nowhere else. */
function offer(fields, play = null) {
  const known = ["", offered, fields.layout, ...Object.values(EXAMPLES).map(({ layout }) => layout)];
  const isOwn = !known.includes(form.elements.layout.value.trim());
  if (isOwn && !confirm("Replace the layout that you have typed?")) return;
  offered = fields.layout;
  fillIn(form, fields);
  if (play) fillIn(byId("player-form"), { scoring: "", ...play });
  form.elements.layout.focus();
}

function edit(place) {
  const { row, play } = pack.value[place];
  const { rules, draw_rule, layout } = row;
  const opening = row.opening === GAMES.rules[rules].opening ? "" : row.opening; // So another game gets its own.
  offer({ rules, draw_rule, opening, layout: layout ? layoutText(layout) : "", stock: "" }, play);
}

function drawKept() {
  drawPack();
  drawCurves(shown);
  followSearch();
}

/** The button does nothing more until its request has been answered. */
const once = (button, action) => reporting(() => button.ariaBusy || alone(action, button));

restoreForms();
preferLayoutsStock();
keepFieldInSight();
pressButtonsOnce();
document.querySelector("main").oninput = onInput;
form.onsubmit = byId("player-form").onsubmit = (event) => event.preventDefault();
for (const [id, fields] of Object.entries(EXAMPLES)) byId(id).onclick = () => offer(fields);
byId("chart-form").onsubmit = reporting(() => alone(chart, byId("chart-start")));
byId("chart-advice").onclick = useStock;
byId("find-form").onsubmit = once(byId("find-start"), startSearch);
byId("find-stop").onclick = once(byId("find-stop"), stopSearch);
byId("check").onclick = once(byId("check"), checkPack);
for (const [id, action] of Object.entries(packActions)) byId(id).onclick = reporting(action);
byId("pack-table").onclick = ({ target }) => ({ ...levelActions, edit })[target.name]?.(Number(target.value));
window.addEventListener("resize", () => drawCurves(shown));
window.addEventListener("storage", ({ key }) => (key === pack.name ? drawPack() : followSearch()));
for (const name of ["keychange", "reconnect"]) window.addEventListener(name, () => shown || alone(preview));
window.addEventListener("pagehide", () => [chart, checkPack].forEach((task) => running.get(task)?.abort()));
window.addEventListener("pageshow", () => {
  drawKept();
  alone(preview);
  if (sessionStorage.getItem(CHARTING)) byId("chart-form").requestSubmit();
});
