// The fields for a game that is joined under way. Once a move is made, only the stock's size can be corrected.

import { byId, element, plural, redraw } from "../dom.js";
import { RANKLESS, cardIndex, cardName, rankOf } from "./cards.js";
import { isJoined, remove, resizeStock, restore, setCounters, stockRange } from "./midway.js";
import { readCards, slotNamer } from "./naming.js";
import { mostHeld } from "./packs.js";
import { amend, round } from "./session.js";
import { tableSpot } from "./spots.js";

const { stock, hand, streak } = byId("picker").elements;

const slotAt = (spot) => round.table.find((each) => tableSpot(each) === spot)?.slot;

function drawSpecials({ table, bombs, hand: held, streak: count, layout }) {
  const nameOf = slotNamer(round);
  const taps = table
    .filter(({ card, isCovered }) => card === RANKLESS && !isCovered)
    .map(({ slot }) => element("button", { type: "button", value: slot }, `Special card at ${nameOf(slot)} is gone`));
  const fuses = [...bombs.keys()].map((slot) => {
    const limits = { type: "number", min: 1, max: layout.specials[slot].bomb, "data-slot": slot };
    return element("label", {}, `Bomb at ${nameOf(slot)}`, element("input", limits));
  });
  redraw(byId("rankless"), taps);
  redraw(byId("fuses"), fuses);
  for (const input of byId("fuses").querySelectorAll("input")) input.value = bombs.get(Number(input.dataset.slot));
  hand.closest("label").hidden = !mostHeld(layout).length;
  hand.value = held.map((card) => (card.length > 1 ? cardName(card) : cardIndex(card))).join(" ");
  streak.closest("label").hidden = !layout.streak;
  Object.assign(streak, { value: count, max: (layout.streak?.every ?? 1) - 1 });
}

/** `spot` is that of the card that is asked for. */
export function drawJoining(spot) {
  const [{ position }, hasMoved] = [round, round.moves.length > 0];
  byId("under-way").hidden = !round.along;
  redraw(byId("under-way-title"), hasMoved ? "The stock has another size" : "The game is already under way");
  byId("joining").hidden = byId("counters").hidden = hasMoved;
  byId("gone").disabled = slotAt(spot) === undefined;
  byId("restore").disabled = !isJoined(round);
  const [min, max] = stockRange(round);
  Object.assign(stock, { value: position.stock.length, min, max });
  drawSpecials(position);
}

function countIn(input, unit) {
  if (input.value !== "" && input.checkValidity()) return Number(input.value);
  throw new Error(`That can be from ${input.min} to ${plural(Number(input.max), unit)}.`);
}

function useStock() {
  const size = countIn(stock, "card");
  amend(() => resizeStock(round, size), `The stock has ${plural(size, "card")}.`);
}

const useCounters = (counters) => amend(() => setCounters(round, counters), "Corrected.");

function useHand() {
  const cards = readCards(hand.value).map(rankOf);
  const stranger = cards.find((card) => !mostHeld(round.layout).includes(card));
  if (stranger) throw new Error(`This level never puts the ${cardName(stranger)} in your hand.`);
  useCounters({ hand: cards });
}

const useFuse = ({ target }) =>
  useCounters({ bombs: { ...round.start.bombs, [target.dataset.slot]: countIn(target, "move") } });

const takeAway = (slot) => amend(() => remove(round, slot), "That card is gone.");

/** The stock has most likely shrunk too, so its field comes into sight. */
export function markGone(spot) {
  if (!round.along || round.moves.length || slotAt(spot) === undefined) {
    throw new Error("Only a card of the table can be gone, and only before the first move.");
  }
  byId("under-way").open = true;
  takeAway(slotAt(spot));
}

/** `askedSpot` gives the spot that is asked for, and `complaining` wraps a handler so that its failure is shown. */
export function connectJoining(askedSpot, complaining) {
  stock.onchange = complaining(useStock);
  hand.onchange = complaining(useHand);
  streak.onchange = complaining(() => useCounters({ streak: countIn(streak, "card") }));
  byId("fuses").onchange = complaining(useFuse);
  byId("rankless").onclick = ({ target }) => target.value && takeAway(Number(target.value));
  byId("gone").onclick = () => markGone(askedSpot());
  byId("restore").onclick = () => amend(() => restore(round), "Every card is back on the table.");
}
