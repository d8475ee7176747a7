// The round on the table. Every change to it passes through here, to be kept, put in the address and drawn.

import { bringIntoView, byId, plural, redraw } from "../dom.js";
import { clearError } from "../errors.js";
import { stopActivity } from "./activity.js";
import { drawHistory } from "./history.js";
import { addressOf } from "./links.js";
import { keepPoints, keepRound, recordResult, withdrawResult, withdrawWatchedResult } from "./store.js";
import { drawTable } from "./table.js";
import { briefRules, droppedNews, endName, hasStock, moveNews, openingNews, refusal, standing } from "./words.js";

export let round = null;

/** The advice on show, as advice.js gives it, or null. */
export let shownAdvice = null;

/** It announces "drawn" after each change, "ended" when the player's own ends the round, and "picking" when the player
 * sets about correcting a card. */
export const roundEvents = new EventTarget();

export const say = (text) => redraw(byId("status"), text);

export function showAdvice(advice) {
  shownAdvice = advice;
  drawTable(round, advice?.badges ?? [], choose);
  byId("advice").hidden = !advice?.panel;
  byId("advice").replaceChildren(...(advice?.panel ?? []));
}

const drawEndButton = () => redraw(byId("end"), endName(round));

function draw(news) {
  showAdvice(null);
  for (const action of ["hint", "peek", "watch", "undo", "review", "share", "end"]) {
    byId(action).disabled = !round.allows(action);
  }
  drawEndButton();
  byId("how").disabled = false;
  say(standing(round) ?? news);
  roundEvents.dispatchEvent(new Event("drawn"));
}

export const showAddress = () => history.replaceState({ round: round.id }, "", addressOf(round));

function keepAndDraw(news) {
  showAddress();
  keepRound(round);
  draw(news);
}

function changed(news) {
  round.points = null;
  keepAndDraw(news);
}

/** The server has counted the round as it stands. */
export function takePoints(points) {
  round.points = points;
  keepPoints(round);
  drawEndButton();
  if (!round.isOpen) drawHistory(round);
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
  (keepsAddress ? draw : keepAndDraw)([...openingNews(round), news].join(" "));
  drawHistory(round);
}

export function markRound(mark) {
  round.mark(mark);
  keepRound(round);
}

function recordIfOver() {
  if (round.isOpen) return;
  recordResult(round);
  drawHistory(round);
}

export function make(move, { bySolution = false } = {}) {
  const before = round.position;
  round.make(move, bySolution);
  changed(moveNews(round, before));
  recordIfOver();
}

/** Takes the steps of a lead as one change. */
export function takeSteps(steps) {
  interrupt();
  for (const { undo: count, moves } of steps) {
    if (count) round.takeBack(count);
    for (const move of moves) round.make({ ...move }, false);
  }
  changed("Done.");
  recordIfOver();
}

/** Any change that is no move: to the cards, the advice or the scoring. */
export function amend(change, news) {
  const wasOpen = round.isOpen;
  interrupt();
  change();
  const dropped = round.dropIllegalMoves();
  changed(news);
  if (dropped.length) redraw(byId("verdict"), droppedNews(round, dropped));
  if (wasOpen) recordIfOver();
  else if (round.isOpen) {
    // It only seemed to be over.
    withdrawResult(round);
    drawHistory(round);
  }
}

/** With `isFinished`, it is not given up, whatever its points. */
export function endRound(isFinished) {
  interrupt();
  round.end(isFinished);
  keepAndDraw();
  recordIfOver();
}

/** Makes the move at a place, or with no place, draws. `slot` is that of a card that was pressed. */
export function choose(place, slot) {
  if (!round.allows("move")) return;
  const move = round.moveAt(place);
  if (!move || (slot !== undefined && round.position.isCovered(slot))) return say(refusal(round, place, slot));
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
