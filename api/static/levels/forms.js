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
