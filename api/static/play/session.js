// The round on the table. Every change to it passes through here, to be kept, put in the address and drawn.

import { bringIntoView, byId, plural, redraw } from "../dom.js";
import { clearError } from "../errors.js";
import { stopActivity } from "./activity.js";
import { UNSEEN, cardName } from "./cards.js";
import { drawHistory } from "./history.js";
import { addressOf } from "./links.js";
import { placeOf } from "./round.js";
import { keepRound, recordResult, withdrawWatchedResult } from "./store.js";
import { drawTable } from "./table.js";
import { briefRules, hasStock, refusal, standing } from "./words.js";

export let round = null;

/** The advice on show, as advice.js gives it, or null. */
export let shownAdvice = null;

/** It announces "ended" when the player's move ends the round. */
export const roundEvents = new EventTarget();

export const say = (text) => redraw(byId("status"), text);

export function showAdvice(advice) {
  shownAdvice = advice;
  drawTable(round, advice?.badges ?? [], choose);
  byId("advice").hidden = !advice;
  byId("advice").replaceChildren(...(advice?.panel ?? []));
}

function draw(news) {
  showAdvice(null);
  for (const action of ["hint", "peek", "watch", "undo", "review"]) byId(action).disabled = !round.allows(action);
  byId("share").disabled = byId("how").disabled = false;
  say(standing(round) ?? news);
}

export const showAddress = () => history.replaceState({ round: round.id }, "", addressOf(round));

function changed(news) {
  showAddress();
  keepRound(round);
  draw(news);
}

/** What the player does ends all that was under way, and all that was said of the position before. */
function interrupt() {
  stopActivity();
  clearError();
  redraw(byId("verdict"));
}

/** With `keepsAddress`, the address stays as it is until the first move. */
export function begin(next, news, { keepsAddress = false } = {}) {
  interrupt();
  round = next;
  byId("brief-rules").textContent = briefRules(round);
  byId("peek").textContent = hasStock(round) ? "Peek at the stock" : "Peek";
  (keepsAddress ? draw : changed)(news);
  drawHistory(round);
}

export function markRound(mark) {
  round.mark(mark);
  keepRound(round);
}

export function make(move, { bySolution = false } = {}) {
  round.make(move, bySolution);
  changed(`${move.action === "draw" ? "Drew" : "Played"} the ${cardName(move.card)}.`);
  if (round.isOpen) return;
  recordResult(round);
  drawHistory(round);
}

/** Plays from a column or a slot, or with no place, draws. */
export function choose(place, isCovered = false) {
  if (!round.allows("move")) return;
  const move = round.legalMoves.find((legal) => placeOf(legal) === place);
  if (!move || isCovered || move.card === UNSEEN) return say(refusal(round, place, isCovered));
  interrupt();
  make(move);
  if (!round.isOpen) roundEvents.dispatchEvent(new Event("ended"));
}

/** By default one move, or all that a watched solution has just made. */
export function undo(count = round.solutionMoves || 1) {
  interrupt();
  if (round.state === "watched") {
    withdrawWatchedResult(round);
    drawHistory(round);
  }
  round.takeBack(count);
  changed(`Took back ${plural(count, "move")}.`);
  bringIntoView(byId("felt"));
}
