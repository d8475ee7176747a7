// Which sizes of the stock suit a level.

import { largestStock, mostSpare, spareSize } from "../play/packs.js";

/** The sizes to choose from. They hold every fixed card and, if any size does, leave a card for every reward. */
export function soundStocks(layout, opening) {
  const places = Object.keys(layout.fixed?.stock ?? {}).map(Number);
  const least = Math.max(Number(opening === "draw-first"), ...places.map((place) => place + 1));
  const allowed = [...Array(largestStock(layout, opening) + 1).keys()].slice(least);
  const sound = allowed.filter((stock) => spareSize({ ...layout, stock }, opening) === mostSpare(layout));
  return sound.length ? sound : allowed;
}

/** Of `stocks`, the first whose rate is nearest to the target. */
export function nearestStock(stocks, rates, target) {
  const misses = stocks.map((stock) => Math.abs(rates[stock] - target));
  return stocks[misses.indexOf(Math.min(...misses))];
}
