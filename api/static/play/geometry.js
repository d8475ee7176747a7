// Where a layout's cards lie, in card widths.

const [CARD_HEIGHT, PITCH, COLUMN_STEP, PEAK_STEP, BAND_GAP] = [1.36, 1.1, 0.44, 0.62, 0.3];
const MOST_ACROSS = 10;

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

/** Each slot lies behind the middle of those that cover it, unless a neighbour is in the way. */
function inSlots({ covered_by: coveredBy }) {
  const spots = [];
  let waiting = [...coveredBy.keys()];
  for (let level = 0; waiting.length; level += 1) {
    const middle = (slot) =>
      coveredBy[slot].reduce((sum, cover) => sum + spots[cover].x, 0) / (coveredBy[slot].length || 1);
    const ready = waiting.filter((slot) => coveredBy[slot].every((cover) => spots[cover]));
    let free = 0;
    for (const slot of ready.sort((one, other) => middle(one) - middle(other))) {
      spots[slot] = { x: Math.max(middle(slot), free), y: -level * PEAK_STEP };
      free = spots[slot].x + PITCH;
    }
    waiting = waiting.filter((slot) => !spots[slot]);
  }
  const top = Math.min(...spots.map(({ y }) => y));
  return spots.map(({ x, y }) => [{ x, y: y - top }]);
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

/** `spots[place][height]` is a card's top left corner before any `angle` turns it, with its `z` in the heap. */
export function geometry(layout) {
  if (layout.cards) return atCoordinates(layout);
  const flat = layout.columns ? inColumns(layout) : inSlots(layout);
  const spots = flat.map((pile) => pile.map((spot) => ({ ...spot, z: Math.round(10 * spot.y) })));
  const most = (axis) => Math.max(...spots.flat().map((spot) => spot[axis]));
  return { spots, across: most("x") + 1, down: most("y") + CARD_HEIGHT, tall: CARD_HEIGHT };
}
