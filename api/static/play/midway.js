// Changes to a round's start, for a game in another app that is joined under way.

import { RANKLESS, UNSEEN } from "./cards.js";
import { isRankless, mostSpare, slotCount, spareSize, spotOfSlot, stockSize } from "./packs.js";
import { givenCards } from "./shuffling.js";
import { hiddenPile, putCard } from "./spots.js";

const fullStock = ({ layout, rules }) => stockSize(layout, rules.opening);

export const isJoined = (round) =>
  round.dealt.cardsLeft < slotCount(round.layout) || hiddenPile(round.start.stock).length !== fullStock(round);

/** Cards that leave by themselves go from the start too, or they would add their rewards to those that are stated. */
function settle(round) {
  const { start, position } = round;
  if (!position.gone.length) return;
  const cards = (pile) => pile.map(({ card }) => card);
  if (start.columns) start.columns = position.piles;
  else start.slots = position.piles.map(([card]) => card ?? null);
  Object.assign(start, { stock: cards(position.stock), spare: cards(position.spare), hand: position.hand });
  if (start.bombs) start.bombs = Object.fromEntries(position.bombs);
}

/** Takes a card out, with all that must have gone before it or with it. One that others clear may go from anywhere. */
function takeOut(round, slot) {
  const { start, layout, dealt } = round;
  if (!dealt.cardAt(slot)) return;
  const { place, height } = dealt.whereIs(slot);
  const { clears = [], locked_by: keys = [], adds } = dealt.special(slot);
  const isClearable = Object.values(layout.specials ?? {}).some((each) => each.clears?.includes(slot));
  if (start.slots) start.slots[place] = null;
  if (!isClearable) {
    const covers = layout.covered_by?.[slot] ?? [slot + layout.columns];
    for (const other of [...covers, ...keys, ...clears]) takeOut(round, other);
    if (adds?.stock) start.spare = hiddenPile(start.spare).slice(adds.stock);
  }
  start.columns?.[place].splice(height);
  delete start.bombs?.[slot];
}

export function remove(round, slot) {
  takeOut(round, slot);
  settle(round);
}

/** As dealt, with the cards that have been named. */
export function restore(round) {
  const { start, layout, rules, dealt } = round;
  const given = givenCards(rules);
  for (let slot = 0; slot < slotCount(layout); slot++) {
    const spot = spotOfSlot(layout, slot);
    if (!dealt.cardAt(slot)) putCard(start, spot, isRankless(layout, slot) ? RANKLESS : (given.get(spot) ?? UNSEEN));
  }
  for (const counter of ["hand", "streak", "bombs"]) delete start[counter];
  if (mostSpare(layout)) start.spare = spareSize(layout, rules.opening);
  const seen = hiddenPile(start.stock).length === fullStock(round) ? hiddenPile(start.stock) : [];
  start.stock = Array.from({ length: fullStock(round) }, (_, at) => seen[at] ?? given.get(`stock:${at}`) ?? UNSEEN);
}

/** `counters` are `hand`, `streak` or `bombs`, as in a position. */
export function setCounters(round, counters) {
  settle(round);
  Object.assign(round.start, counters);
}

/** The stock's cards that the player has seen. A fixed one is known by its place, which another size would move. */
function seenStock({ start, rules, position }) {
  const given = givenCards(rules);
  const isAssumed = (spot, card) => given.get(spot) === card && !position.wasteSpots.includes(spot);
  return hiddenPile(start.stock).map((card, at) => (isAssumed(`stock:${at}`, card) ? UNSEEN : card));
}

/** The sizes that the stock could have now. It must have held every card that was drawn, even if that was undone. */
export function stockRange(round) {
  const { position, layout } = round;
  const [cards, now] = [seenStock(round), position.stock.length];
  const drawn = cards.findLastIndex((card, at) => card !== UNSEEN || position.wasteSpots.includes(`stock:${at}`)) + 1;
  const change = round.moves.length ? now - cards.length : 0;
  return [Math.max(drawn + change, 0), fullStock(round) + mostSpare(layout) + change];
}

/** `size` is as the other app shows it now, after any moves. */
export function resizeStock(round, size) {
  if (!round.moves.length) settle(round);
  const cards = seenStock(round);
  const length = cards.length + size - round.position.stock.length;
  round.start.stock = Array.from({ length }, (_, at) => cards[at] ?? UNSEEN);
}
