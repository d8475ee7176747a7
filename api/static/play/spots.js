// Where each card lay at a round's start, so that an unknown one can be named and a wrong one corrected.
//
// A spot is "table:PLACE:HEIGHT", "waste:INDEX" or "stock:INDEX".

import { UNSEEN } from "./cards.js";

export const tableSpot = ({ place, height }) => `table:${place}:${height}`;

export function partsOf(spot) {
  const [pile, ...numbers] = spot.split(":");
  return [pile, ...numbers.map(Number)];
}

/** A slot is a pile of one card or none. */
export const pilesOf = ({ columns, slots }) => columns ?? slots.map((card) => (card ? [card] : []));

export const stockOf = ({ stock }) => (Array.isArray(stock) ? stock : Array(stock).fill(UNSEEN));

/** A map from each spot to its card. */
export const cardsOf = (start) =>
  new Map([
    ...pilesOf(start).flatMap((pile, place) => pile.map((card, height) => [tableSpot({ place, height }), card])),
    ...start.waste.map((card, index) => [`waste:${index}`, card]),
    ...stockOf(start).map((card, index) => [`stock:${index}`, card]),
  ]);

export function putCard(start, spot, card) {
  const [pile, index, height] = partsOf(spot);
  if (pile === "stock") start.stock = stockOf(start);
  if (pile !== "table") start[pile][index] = card;
  else if (start.columns) start.columns[index][height] = card;
  else start.slots[index] = card;
}

/** The spots of the waste's cards after some moves, with its top last. */
export function wasteSpots(start, moves) {
  const heights = pilesOf(start).map((pile) => pile.length);
  let drawn = 0;
  const moved = moves.map(({ column, slot, place = column ?? slot }) =>
    place === undefined ? `stock:${drawn++}` : tableSpot({ place, height: --heights[place] }),
  );
  return [...start.waste.map((_, index) => `waste:${index}`), ...moved];
}
