// Asks for each card that has turned up, and lets the player correct any that was given before.

import { byId, element, redraw } from "../dom.js";
import { stopActivity } from "./activity.js";
import { JOKER, UNSEEN, cardElement, cardName } from "./cards.js";
import { connectJoining, drawJoining, markGone } from "./joining.js";
import { GONE, missingSpots, objection, ranksOf, readCardsOrGone, spotName } from "./naming.js";
import { amend, round, roundEvents, say, showAdvice } from "./session.js";
import { cardsOf, partsOf, tableSpot } from "./spots.js";
import { drawTableToPick } from "./table.js";

const form = byId("picker");
const { typed } = form.elements;

/** The spot that the player has chosen. Without one, the first missing card is asked for. */
let chosen = null;
let lastNamed = null;

const askedSpot = () => chosen ?? missingSpots(round)[0];
const complain = (text) => redraw(byId("picker-fault"), text);

function pick(spot) {
  stopActivity();
  showAdvice(null);
  chosen = spot;
  roundEvents.dispatchEvent(new Event("picking"));
  drawPicker();
}

function name(card, spot = askedSpot()) {
  const reason = card !== UNSEEN && objection(round, spot, card);
  if (reason) throw new Error(reason);
  const wasKnown = cardsOf(round.start).get(spot) !== UNSEEN;
  lastNamed = spot;
  round.mark("along");
  amend(() => round.name(spot, card), wasKnown ? "Corrected." : `That is the ${cardName(card)}.`);
}

const complaining = (action) => (event) => {
  event.preventDefault();
  try {
    action(event);
  } catch (error) {
    complain(error.message);
  }
};

/** A line is for the cards that show as it is typed, and not for any that a gone card uncovers. What could not be used
 * stays in the box. */
function nameTyped() {
  const cards = readCardsOrGone(typed.value);
  let spots = [...new Set([askedSpot(), ...missingSpots(round)])];
  const room = spots.length;
  if (cards.length > room) throw new Error(`That is ${cards.length} cards, and there is room for ${room}.`);
  for (const [index, card] of cards.entries()) {
    if (!spots.length) throw new Error("The other cards went with one that is gone.");
    if (card === GONE) markGone(spots[0]);
    else name(card, spots[0]);
    spots = spots.slice(1).filter((spot) => cardsOf(round.start).has(spot)); // A gone card takes its covers along.
    typed.value = cards.slice(index + 1).join(" ");
  }
}

function rankButton(rank, spot) {
  const attributes = { "aria-label": cardName(rank), class: objection(round, spot, rank) ? "used-up" : "" };
  const text = { T: "10", [JOKER]: "★" }[rank] ?? rank;
  return element("button", { type: "button", ...attributes, onclick: complaining(() => name(rank)) }, text);
}

/** The known cards that do not show: those under the waste's top, and those that an undo has hidden again. */
function seenEarlier(asked) {
  const shown = [...round.table.filter(({ isHidden }) => !isHidden).map(tableSpot)];
  shown.push(round.position.wasteSpots.at(-1));
  return [...cardsOf(round.start)]
    .filter(([spot, card]) => card !== UNSEEN && !shown.includes(spot))
    .map(([spot, card]) => {
      const face = cardElement("button", card);
      Object.assign(face, { type: "button", ariaLabel: `${cardName(card)}, ${spotName(round, spot)}` });
      face.classList.toggle("best", spot === asked);
      face.onclick = () => pick(spot);
      return element("li", {}, face, element("span", { class: "detail" }, spotName(round, spot)));
    });
}

function question(spot, card) {
  const [[pile], name, count] = [partsOf(spot), spotName(round, spot), missingSpots(round).length];
  if (card !== UNSEEN) return `Which card should the ${cardName(card)} be? (${name})`;
  if (pile === "waste") return "Which card is on the waste?";
  if (spot === round.position.wasteSpots.at(-1) && pile !== "table") return "Which card was drawn?";
  const isGone = !round.table.map(tableSpot).includes(spot);
  if (isGone && !round.moves.length) return `Which card was cleared at once? (${name})`;
  const more = count > 1 ? `, and ${count - 1} more` : "";
  return `Which card ${round.moves.length ? "turned up" : "is this"}? (${name}${more})`;
}

function drawPicker() {
  const [spot, wasHidden] = [askedSpot(), form.hidden];
  form.hidden = !spot;
  // A browser takes the focus from a hidden box only at its next frame, and until then the box would get the keys.
  if (form.hidden && form.contains(document.activeElement)) document.activeElement.blur();
  complain("");
  if (!spot) {
    typed.value = "";
    return;
  }
  const [card, earlier] = [cardsOf(round.start).get(spot), seenEarlier(spot)];
  drawTableToPick(round, spot, pick);
  redraw(byId("picker-title"), question(spot, card));
  const focused = [...byId("ranks").children].indexOf(document.activeElement);
  byId("ranks").replaceChildren(...ranksOf(round).map((rank) => rankButton(rank, spot)));
  byId("ranks").children[focused]?.focus();
  byId("earlier-cards").replaceChildren(...earlier);
  byId("earlier").hidden = !earlier.length;
  byId("forget").hidden = byId("keep").hidden = card === UNSEEN;
  byId("back").hidden = card !== UNSEEN || !cardsOf(round.start).has(lastNamed) || lastNamed === spot;
  drawJoining(spot);
  // A phone's keyboard would hide the table.
  const isFocusFree = wasHidden || [document.body, byId("felt")].includes(document.activeElement);
  if (isFocusFree && matchMedia("(hover: hover)").matches) typed.focus({ preventScroll: true });
}

/** While a card is asked for, a key that could begin one goes to the box, wherever the focus was. */
export function takesKey(key) {
  if (form.hidden || !/^[\datjqk-]$/.test(key)) return false;
  typed.focus({ preventScroll: true });
  return true;
}

/** It starts at the card that was given last, which is the likeliest slip. */
export function startCorrecting() {
  const cards = cardsOf(round.start);
  pick(cards.has(lastNamed) ? lastNamed : (round.position.wasteSpots.findLast(Boolean) ?? [...cards.keys()].at(0)));
  say("Tap the card that is wrong, and then give the right one.");
}

export function connectPicker() {
  form.onsubmit = complaining(nameTyped);
  // A shortcut that is still held down when the box opens is no card.
  typed.addEventListener("keydown", (event) => event.repeat && event.key.length === 1 && event.preventDefault());
  byId("back").onclick = () => pick(lastNamed);
  byId("forget").onclick = complaining(() => name(UNSEEN));
  byId("keep").onclick = () => amend(() => {}, "Nothing was changed.");
  connectJoining(askedSpot, complaining);
  roundEvents.addEventListener("drawn", () => {
    chosen = null;
    drawPicker();
  });
}
