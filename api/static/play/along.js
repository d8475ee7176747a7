// Playing along with a game in another app: after each change to the round, its advice comes unasked.

import { byId, redraw } from "../dom.js";
import { reporting } from "../errors.js";
import { perform } from "./activity.js";
import { advise } from "./helping.js";
import { askForPlan, describePlan, stepsLeft } from "./leading.js";
import { connectPicker, startCorrecting } from "./picker.js";
import { amend, giveUp, markRound, round, roundEvents, say, showAdvice, takeSteps } from "./session.js";

const UNASKED = "Make each move here too. Caddie asks for the cards that turn up.";

let plan = null;

/** `button` is the id of the one that goes with the words, if any does. */
function showLead(title, items = [], button = null) {
  const wasInPicker = document.activeElement === document.body || byId("picker").contains(document.activeElement);
  byId("lead").hidden = false;
  redraw(byId("lead-title"), title);
  byId("steps").replaceChildren(...items);
  for (const id of ["done", "retry", "end"]) byId(id).hidden = id !== button;
  if (button === "done" && wasInPicker) byId("done").focus({ preventScroll: true });
}

function showPlan(steps) {
  const { title, items, badges, news } = describePlan(round, plan, steps);
  showAdvice({ badges });
  showLead(title, items, items.length ? "done" : plan.status === "impossible" ? "end" : null);
  if (news) say(news);
}

function explain(error) {
  const words = error.offline ? "Leading needs the server, which cannot be reached." : error.message;
  showLead(words, [], "retry");
}

function lead() {
  const steps = stepsLeft(plan, round);
  if (steps) return showPlan(steps);
  showLead("Looking for the best step…");
  const use = (answer) => {
    plan = answer;
    markRound("led");
    showPlan(stepsLeft(plan, round));
  };
  return perform(null, (signal) => askForPlan(round, signal), use, offerRetry).catch(explain);
}

const offerRetry = () => showLead("Leading has paused.", [], "retry");

function drawAlong() {
  byId("along").hidden = !round.along;
  byId("felt").classList.toggle("along", Boolean(round.along));
  byId("lead").hidden = true;
  if (!round.along) return;
  byId("along-advice").value = round.along;
  byId("correct").disabled = !round.allows("name");
  if (round.solutionMoves) return; // Advice would stop the solution that is being watched.
  if (round.along === "explore" && round.allows("lead")) lead();
  else if (round.allows("hint")) showLead(UNASKED);
  if (round.along === "hints" && round.allows("hint")) reporting(() => advise("hint"))();
}

export function connectAlong() {
  connectPicker();
  roundEvents.addEventListener("drawn", drawAlong);
  roundEvents.addEventListener("picking", () => (byId("lead").hidden = true));
  byId("along-advice").onchange = ({ target }) => amend(() => (round.along = target.value), "Your move.");
  byId("correct").onclick = startCorrecting;
  byId("done").onclick = () => takeSteps(stepsLeft(plan, round));
  byId("retry").onclick = lead;
  byId("end").onclick = giveUp;
}
