// What is typed on the page. A tab keeps its own, and a new tab starts from what was typed last in any.

import { byId, formFields } from "../dom.js";
import { Kept } from "./kept.js";

const latest = new Kept("caddie-level", {});
const forms = [...document.querySelectorAll("main form")];

export function keepForms() {
  const fields = Object.fromEntries(forms.flatMap((form) => [...new FormData(form)]));
  sessionStorage.setItem(latest.name, JSON.stringify(fields));
  latest.value = { ...fields, seed: undefined }; // Like a key, it is a secret, and goes with its tab.
}

export function restoreForms() {
  const fields = JSON.parse(sessionStorage.getItem(latest.name)) ?? latest.value;
  for (const [name, value] of Object.entries(fields)) {
    for (const { elements } of forms) if (elements[name]) elements[name].value = value;
  }
  sessionStorage.setItem(latest.name, JSON.stringify(fields));
}

/** As if the designer had typed them. */
export function fillIn(form, fields) {
  for (const [name, value] of Object.entries(fields)) form.elements[name].value = value;
  form.dispatchEvent(new Event("input", { bubbles: true }));
}

/** The stock that the layout's text gives. Of text that is not plain JSON, only the server can tell. */
function typedStock(otherwise) {
  try {
    return JSON.parse(byId("design-form").elements.layout.value).stock;
  } catch {
    return otherwise;
  }
}

/** A stock that comes with a layout is the designer's latest word, so it empties the field that would override it. */
export function preferLayoutsStock() {
  const { layout, stock } = byId("design-form").elements;
  let before;
  layout.addEventListener("beforeinput", () => (before = typedStock(before)));
  layout.addEventListener("input", ({ inputType }) => {
    const own = typedStock();
    if (own !== undefined && (own !== before || inputType === "insertFromPaste")) stock.value = "";
  });
}

/** The alerts stay at the top of the window, where they would cover the field that they name. */
export function keepFieldInSight() {
  const alerts = document.querySelector(".alerts");
  new ResizeObserver(() => {
    const field = document.activeElement.closest("label")?.getBoundingClientRect();
    const { bottom, height } = alerts.getBoundingClientRect();
    if (height && field?.bottom > 0 && field.top < bottom) window.scrollBy(0, Math.floor(field.top - bottom));
  }).observe(alerts);
}

/** The request fields that say who plays, and what counts. */
export function playFields() {
  const form = byId("player-form");
  const { player = "", close, scoring = "" } = formFields(form);
  return {
    player: player.trim().toLowerCase() || form.elements.player.placeholder,
    close: Number(close ?? form.elements.close.placeholder),
    ...(scoring.trim() && { scoring: scoring.trim() }),
  };
}
