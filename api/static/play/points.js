// The round's points under a scoring, and at its end the most that it allowed. The server counts both.

import { post } from "../api.js";
import { bringIntoView, byId, formFields, number, plural, redraw } from "../dom.js";
import { reporting } from "../errors.js";
import { countPoints } from "./counting.js";
import { isJoined } from "./midway.js";
import { amend, round, roundEvents, takePoints } from "./session.js";

const OWN = "own";
const form = byId("points-form");
const { named, scoring: ownScoring, target, points: joinedPoints, run } = form.elements;

let counting = null;
let shown = null; // the round and the aim that the form was last filled from

async function bestWords({ start, rules, scoring, knowsEveryCard }, points, options) {
  if (!knowsEveryCard) return ". The best that was possible depends on cards that are unknown.";
  const solve = (goal) => post("/v1/solve", { position: start, ...rules, scoring, goal }, options);
  const best = await solve("points");
  if (best.points === points) return ", the best that was possible";
  // The most points may leave cards on the table, and a pack lists the most that a win earns.
  const won = best.solvable && best.cards_left ? ` (${number((await solve("winning-points")).points)} with a win)` : "";
  return ` of a possible ${number(best.points)}${won}`;
}

/** The best would tell a player about the hidden cards, so it waits for the end. */
async function drawPoints() {
  counting?.abort();
  const options = { signal: (counting = new AbortController()).signal, quiet: true };
  const show = (text) => options.signal.aborted || redraw(byId("points"), text);
  if (!round.scoring) return show("");
  if (round.state === "needsCard") return;
  let words = "";
  try {
    const points = round.points ?? (await countPoints(round, options.signal));
    if (options.signal.aborted) return;
    takePoints(points);
    show((words = plural(points, "point")));
    if (!round.isOpen && !round.earned) show(words + (await bestWords(round, points, options)));
  } catch (error) {
    const cause = error.offline ? "The server cannot be reached." : error.message;
    show(`${words ? `${words}. The best is not known.` : "The points are not known."} ${cause}`);
  }
}

function offerFields() {
  byId("own-scoring").hidden = ownScoring.disabled = named.value !== OWN;
  byId("target-field").hidden = target.disabled = !named.value || (round.along !== "explore" && round.target === null);
  byId("earned").hidden = byId("earned").disabled = !named.value || !(round.earned || isJoined(round));
  byId("use-points").hidden = ownScoring.disabled && target.disabled && byId("earned").disabled;
}

function fillForm() {
  const now = JSON.stringify([round.id, round.aim]);
  if (now !== shown) {
    if (!shown?.startsWith(`[${round.id},`)) redraw(byId("points"));
    const isNamed = [...named.options].some(({ value }) => value === (round.scoring ?? ""));
    named.value = isNamed ? (round.scoring ?? "") : OWN;
    if (!isNamed) ownScoring.value = round.scoring;
    target.value = round.target ?? "";
    joinedPoints.value = round.earned?.points ?? "";
    run.value = round.earned?.run ?? "";
  }
  shown = now;
  named.disabled = false;
  offerFields();
}

async function useForm({ submitter }) {
  const [fields, scored] = [formFields(form), round];
  const scoring = fields.scoring ?? fields.named ?? null;
  // Any deal of these rules will do to check it, and the round's own may still lack cards.
  if (fields.scoring) await post("/v1/verify", { deal: "1", ...round.rules, solution: [], scoring });
  if (scored !== round) return;
  amend(() => round.aimAt({ ...fields, scoring }), scoring ? "Points are counted." : "Your move.");
  if (submitter && round.along) bringIntoView(byId("along")); // The lead says there if it cannot take this aim.
}

export function connectPoints() {
  form.onsubmit = reporting(useForm);
  named.onchange = () => {
    offerFields();
    if (named.value === OWN) ownScoring.focus();
    else form.requestSubmit();
  };
  window.addEventListener("reconnect", () => round && drawPoints());
  roundEvents.addEventListener("drawn", () => {
    fillForm();
    drawPoints();
  });
}
