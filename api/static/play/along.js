// Playing along with a game in another app: after each change to the round, its advice comes unasked.

import { post } from "../api.js";
import { byId, element, redraw } from "../dom.js";
import { reporting } from "../errors.js";
import { perform } from "./activity.js";
import { advise } from "./helping.js";
import { nextPart, planOf } from "./leading.js";
import { connectPicker, startCorrecting } from "./picker.js";
import { amend, endRound, markRound, round, roundEvents, say, showAdvice, takeSteps } from "./session.js";

const UNASKED = "Make each move here too. Caddie asks for the cards that turn up.";

let plan = null;

/** It takes a part of a plan, or just a `title`. `button` is the id of the one that goes with it, if any does. */
function showLead({ title, count = "", doubts = "", first = 1, words = [] }, button = null) {
  const wasInPicker = document.activeElement === document.body || byId("picker").contains(document.activeElement);
  byId("lead").hidden = false;
  redraw(byId("lead-title"), title);
  redraw(byId("lead-count"), count);
  redraw(byId("lead-doubts"), doubts);
  byId("steps").start = first;
  byId("steps").replaceChildren(...words.map((text) => element("li", {}, text)));
  for (const id of ["done", "retry", "finish"]) byId(id).hidden = id !== button;
  if (button === "done" && wasInPicker) byId("done").focus({ preventScroll: true });
}

function showPart(part) {
  const [move] = part.steps[0]?.moves ?? [];
  const badge = move && { place: round.placeOf(move), text: "next", label: "the next move", kind: "best" };
  showAdvice({ badges: badge ? [badge] : [] });
  showLead(part, part.steps.length ? "done" : round.allows("end") ? "finish" : null);
  if (part.steps.length) say(`${part.words[0]}.`);
}

function explain(error) {
  const title = error.offline ? "Leading needs the server, which cannot be reached." : error.message;
  showLead({ title }, "retry");
}

function lead() {
  const part = nextPart(plan, round);
  if (part) return showPart(part);
  showLead({ title: "Looking for the best step…" });
  const ask = (signal) => post("/v1/explore", { ...round.request, ...round.aim }, { signal });
  const use = (reply) => {
    plan = planOf(round, reply);
    markRound("led");
    showPart(nextPart(plan, round));
  };
  return perform(null, ask, use, offerRetry).catch(explain);
}

const offerRetry = () => showLead({ title: "Leading has paused." }, "retry");

function drawAlong() {
  byId("along").hidden = !round.along;
  byId("felt").classList.toggle("along", Boolean(round.along));
  byId("lead").hidden = true;
  if (!round.along) return;
  byId("along-advice").value = round.along;
  byId("correct").disabled = !round.allows("name");
  if (round.solutionMoves) return; // Advice would stop the solution that is being watched.
  if (round.along === "explore" && round.allows("lead")) lead();
  else if (round.allows("hint")) showLead({ title: UNASKED });
  if (round.along === "hints" && round.allows("hint")) reporting(() => advise("hint"))();
}

export function connectAlong() {
  roundEvents.addEventListener("drawn", drawAlong);
  connectPicker(); // It comes second, as its box cannot take the focus until the panel shows.
  roundEvents.addEventListener("picking", () => (byId("lead").hidden = true));
  byId("along-advice").onchange = ({ target }) => amend(() => (round.along = target.value), "Your move.");
  byId("correct").onclick = startCorrecting;
  byId("done").onclick = () => takeSteps(nextPart(plan, round).steps);
  byId("retry").onclick = lead;
  byId("finish").onclick = () => endRound(true);
  window.addEventListener("reconnect", () => !byId("retry").closest("[hidden]") && lead());
}
