// The help that a player can ask for: a hint, a peek, a review and the solution. Each leaves its mark on the round.

import { post } from "../api.js";
import { bringIntoView, byId, note, plural, redraw } from "../dom.js";
import { perform, stopActivity } from "./activity.js";
import * as advice from "./advice.js";
import { make, markRound, round, say, showAdvice, shownAdvice, undo } from "./session.js";

const WATCH_STEP_MS = 450;
const NEEDS_SERVER = {
  hint: "Hints need",
  peek: "A peek needs",
  review: "A review needs",
  watch: "The solution needs",
};

function explained(name, error) {
  if (!error.offline) return error;
  const message = `${NEEDS_SERVER[name]} the server, which cannot be reached. You can go on playing.`;
  return Object.assign(new Error(message), { offline: true });
}

const ask = (name, question, use) =>
  perform(byId(name), question, use).catch((error) => Promise.reject(explained(name, error)));

function goBack(count, there) {
  markRound("review");
  undo(count);
  showAdvice(there);
  say(`Move ${round.moves.length + 1} lost the win here. The cards in gold would have won.`);
  byId("felt").focus();
}

/** `name` is hint, peek or review. */
export async function advise(name) {
  const use = (answer) => {
    markRound(answer.mark);
    showAdvice({ ...answer, name });
    bringIntoView(byId(name === "review" ? "advice" : "felt"));
  };
  if (shownAdvice?.name === name) use(shownAdvice);
  else await ask(name, (signal) => advice[name](round, signal, goBack), use);
}

/** Nobody asked for this review, so it leaves no mark until it is used, and its failure is no alarm. */
export const offerReview = () =>
  perform(
    null,
    (signal) => advice.review(round, signal, goBack),
    (answer) => showAdvice({ ...answer, name: "review" }),
  ).catch((error) => showAdvice({ panel: [note(explained("review", error).message)] }));

/** Meanwhile the button stops it. The signal is aborted however it ends, and that gives the button back. */
async function playOut(moves, signal) {
  const button = byId("watch");
  const before = { textContent: button.textContent, onclick: button.onclick };
  Object.assign(button, { textContent: "Stop watching", onclick: stopActivity });
  signal.addEventListener("abort", () => Object.assign(button, before));
  for (const move of moves) {
    await new Promise((resolve) => setTimeout(resolve, WATCH_STEP_MS));
    if (signal.aborted) return;
    make(move, { bySolution: true });
  }
}

function lineWords({ solvable, cards_left: left, points }) {
  if (points !== undefined) return `This line ends with ${plural(points, "point")}, the most from here.`;
  return solvable ? "This line wins." : `There is no win from here. The best line leaves ${plural(left, "card")}.`;
}

export const watch = () =>
  ask(
    "watch",
    (signal) => post("/v1/solve", round.scoredRequest, { signal }),
    (best) => {
      markRound("watched");
      redraw(byId("verdict"), lineWords(best));
      bringIntoView(byId("felt"));
      return perform(null, (signal) => playOut(best.solution, signal));
    },
  );
