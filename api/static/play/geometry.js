// Where a layout's cards lie, in card widths.

import { heaps } from "./heaps.js";

const [CARD_HEIGHT, PITCH, COLUMN_STEP, PEAK_STEP, BAND_GAP] = [1.36, 1.1, 0.44, 0.62, 0.3];
const [MOST_ACROSS, MOST_DOWN] = [10, 7]; // beyond which cards must shrink

/** Columns that would be too narrow go on in another band. */
function inColumns({ columns, rows }) {
  const across = Math.ceil(columns / Math.ceil(columns / MOST_ACROSS));
  const band = (rows - 1) * COLUMN_STEP + CARD_HEIGHT + BAND_GAP;
  return Array.from({ length: columns }, (_, column) =>
    Array.from({ length: rows }, (_, row) => ({
      x: (column % across) * PITCH,
      y: Math.floor(column / across) * band + row * COLUMN_STEP,
    })),
  );
}

/** Heaps fill each band from the left, up to so many of the grid's columns, and stand on one line. */
function inBands(all, most, step) {
  const bands = [];
  for (const heap of all) {
    if (!bands.length || bands.at(-1).columns + heap.columns > most) bands.push({ columns: 0, rows: 0, heaps: [] });
    const band = bands.at(-1);
    band.heaps.push({ ...heap, left: band.columns });
    band.columns += heap.columns;
    band.rows = Math.max(band.rows, heap.rows);
  }
  const [widest, spots] = [Math.max(...bands.map(({ columns }) => columns)), []];
  let top = 0;
  for (const band of bands) {
    for (const { left, rows, cells } of band.heaps) {
      for (const { slot, column, row, isApart } of cells) {
        const x = (((widest - band.columns) / 2 + left + column) * PITCH) / 2;
        spots[slot] = [{ x, y: (top + band.rows - rows + row) * step, apart: Number(isApart) }];
      }
    }
    top += band.rows - 1 + Math.ceil((CARD_HEIGHT + BAND_GAP) / step);
  }
  return { spots, bands: bands.length, shrink: Math.max(1, widest / 2 / MOST_ACROSS, (top * step) / MOST_DOWN) };
}

/** The bands that leave the cards largest. Of those the fewest, and then the most even. */
function inSlots(coveredBy) {
  const all = heaps(coveredBy);
  const step = all.every(({ isPile }) => isPile) ? COLUMN_STEP : PEAK_STEP;
  const tries = Array.from({ length: 2 * coveredBy.length }, (_, most) => inBands(all, most + 1, step));
  return tries.sort((one, other) => one.shrink - other.shrink || one.bands - other.bands)[0].spots;
}

const searched = new Map(); // The search is too slow to repeat for every card that is drawn or named.

function inSlotsOnce({ covered_by: coveredBy }) {
  const key = JSON.stringify(coveredBy);
  if (!searched.has(key)) searched.set(key, inSlots(coveredBy));
  return searched.get(key);
}

/** A designer's cards lie where they were put, and keep their shape. */
function atCoordinates({ cards, card_width: width, card_height: height }) {
  const tall = height / width;
  const layers = [...new Set(cards.map(({ layer }) => layer))].sort((one, other) => one - other);
  const placed = cards.map(({ x, y, layer, angle = 0 }) => {
    const [cos, sin] = [Math.cos, Math.sin].map((ratio) => Math.abs(ratio((angle * Math.PI) / 180)));
    const reach = { x: (cos + tall * sin) / 2, y: (sin + tall * cos) / 2 }; // from the centre, once it is turned
    return { x: x / width, y: y / width, z: layers.indexOf(layer), angle, reach };
  });
  const edges = (axis, side) => placed.map((card) => card[axis] + side * card.reach[axis]);
  const [left, top] = [Math.min(...edges("x", -1)), Math.min(...edges("y", -1))];
  const spots = placed.map(({ x, y, z, angle }) => [{ x: x - left - 1 / 2, y: y - top - tall / 2, z, angle }]);
  return { spots, across: Math.max(...edges("x", 1)) - left, down: Math.max(...edges("y", 1)) - top, tall };
}

/** `spots[place][height]` is a card's top left corner before any `angle` turns it, with its `z` in the heap.
 * `apart` is 1 if it has a blocker that could not be drawn on it. */
export function geometry(layout) {
  if (layout.cards) return atCoordinates(layout);
  const flat = layout.columns ? inColumns(layout) : inSlotsOnce(layout);
  const spots = flat.map((pile) => pile.map((spot) => ({ ...spot, z: Math.round(10 * spot.y) })));
  const most = (axis) => Math.max(...spots.flat().map((spot) => spot[axis]));
  return { spots, across: most("x") + 1, down: most("y") + CARD_HEIGHT, tall: CARD_HEIGHT };
}
