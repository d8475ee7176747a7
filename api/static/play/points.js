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

/** The cards that were seen may settle it, as they do for a lead. */
async function bestOfKnown({ lacksACard, request, scoring }, options) {
  const reply = !lacksACard && (await post("/v1/explore", { ...request, scoring }, options));
  return reply.status === "solved" ? reply : null;
}

async function bestWords(ended, points, options) {
  const { start, rules, scoring } = ended;
  const solve = (goal) => post("/v1/solve", { position: start, ...rules, scoring, goal }, options);
  const best = await (ended.knowsEveryCard ? solve("points") : bestOfKnown(ended, options));
  if (!best) return ". Too few cards are known to say what was possible.";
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
  const needsCard = round.state === "needsCard";
  if (!round.scoring || (needsCard && !round.moves.length)) return show("");
  let words = "";
  try {
    const points = round.points ?? (await countPoints(round, options.signal));
    if (options.signal.aborted) return;
    takePoints(points);
    const lacksEarned = round.along && isJoined(round) && round.earned?.points === undefined;
    show((words = plural(points, "point") + (lacksEarned ? " since you joined" : "")));
    if (!round.isOpen && !round.earned) show(words + (await bestWords(round, points, options)));
  } catch (error) {
    if (needsCard) return show(""); // The points may rest on the card that is asked for.
    const cause = error.offline ? "The server cannot be reached." : error.message;
    show(`${words ? `${words}. The best is not known.` : "The points are not known."} ${cause}`);
  }
}

function offerFields() {
  byId("own-scoring").hidden = ownScoring.disabled = named.value !== OWN;
  byId("target-field").hidden = target.disabled = !named.value || (round.along !== "explore" && !target.value);
  const mayHaveEarned = round.along || isJoined(round) || joinedPoints.value || run.value;
  byId("earned").hidden = byId("earned").disabled = !named.value || !mayHaveEarned;
  byId("use-points").hidden = ownScoring.disabled && target.disabled && byId("earned").disabled;
}

function fillFigures(aim) {
  for (const field of [target, joinedPoints, run]) field.value = aim[field.name] ?? "";
}

function fillForm() {
  const now = JSON.stringify([round.id, round.aim]);
  if (now !== shown) {
    if (!shown?.startsWith(`[${round.id},`)) redraw(byId("points"));
    const isNamed = [...named.options].some(({ value }) => value === (round.scoring ?? ""));
    named.value = isNamed ? (round.scoring ?? "") : OWN;
    if (!isNamed) ownScoring.value = round.scoring;
    fillFigures(round.aim);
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
    fillFigures(round.aimUnder(named.value === OWN ? ownScoring.value || OWN : named.value));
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
