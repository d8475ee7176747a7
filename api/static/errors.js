// Failures, in the words of the page and not of the API.

import { byId, labelOf, percent, redraw } from "./dom.js";
import { GAMES } from "./games.js";

/** A control says in `data-field` which request fields it fills, if its name does not. */
const controlFor = (field) =>
  [...document.querySelectorAll("[name]:enabled")].find((each) =>
    (each.dataset.field ?? each.name).split(" ").includes(field),
  );

function inPageWords(detail) {
  const asLabel = (whole, field) => (controlFor(field) ? `“${labelOf(controlFor(field))}”` : field);
  return detail
    .replace(/(?<=`rules` to )[\w-]+/, (name) => GAMES.rules[name]?.title ?? name)
    .replace(/Ask for "keep": "summary"/, "Set `keep` to “The summary”")
    .replace(/\[.*\] is not a lowest and a highest fraction.*/, "The lowest rate is above the highest.")
    .replace(/(?<=give two that are at least )[\d.]+/, (gap) => percent(Number(gap)))
    .replace(/`(\w+)`/g, asLabel);
}

let shown = null;

export function clearError() {
  shown = null;
  redraw(byId("error"));
  for (const control of document.querySelectorAll("[aria-invalid]")) control.removeAttribute("aria-invalid");
}

/** For when a cause has gone. `isCured` gets the error on show. */
export const clearErrorIf = (isCured) => shown && isCured(shown) && clearError();

export function showError(error, label = null) {
  shown = error;
  redraw(byId("error"), inPageWords(label ? `${label}: ${error.message}` : error.message));
}

function blameControl(error) {
  const control = controlFor(error.field);
  if (!control) return showError(error);
  showError(error, labelOf(control));
  control.setAttribute("aria-invalid", "true");
  control.closest("details")?.setAttribute("open", "");
  control.focus();
}

/** Wraps an event handler so that its failure appears in words. That of a form names its field. */
export const reporting = (action) => async (event) => {
  const isForm = event?.type === "submit";
  if (isForm) event.preventDefault();
  clearError();
  try {
    await action(event);
  } catch (error) {
    (isForm ? blameControl : showError)(error);
  }
};

// The cure for one field's error may lie in another field, so any change to a form takes it away.
document.addEventListener("input", (event) => event.target.name && clearErrorIf((error) => error.field));
window.addEventListener("reconnect", () => clearErrorIf((error) => error.offline));
window.addEventListener("keychange", () => clearErrorIf((error) => [401, 403].includes(error.status)));
