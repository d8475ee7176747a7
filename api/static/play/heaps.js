// Lays out slots that have no coordinates, so that a card lies only under those that block it.
//
// Cards go on a grid whose steps are about half a card. A lower card lies over a higher one.
// Not every `covered_by` can be drawn: no card can lie on three others that must not touch. So this searches for the
// drawing in which most cards are under their blockers.

const [COLUMNS_OVERLAPPED, ROWS_OVERLAPPED] = [1, 2];
const MOST_COLUMNS = 26; // from a heap's first card to its last; a wider one is folded
const BEAM = 24;
const COSTS = { apart: 100, barely: 20, askew: 2, outOfOrder: 0.01 };

const overlap = (one, other) =>
  Math.abs(one.column - other.column) <= COLUMNS_OVERLAPPED && Math.abs(one.row - other.row) <= ROWS_OVERLAPPED;

/** For each slot: `blockers`, all that must go before it; `over`, the nearest of those; and `under`, the reverse. */
function relations(coveredBy) {
  const blockers = [];
  const blockersOf = (slot) =>
    (blockers[slot] ??= new Set(coveredBy[slot].flatMap((cover) => [cover, ...blockersOf(cover)])));
  const slots = [...coveredBy.keys()];
  slots.forEach(blockersOf);
  const over = coveredBy.map((covers) => covers.filter((cover) => !covers.some((other) => blockers[other].has(cover))));
  return { blockers, over, under: slots.map((slot) => slots.filter((other) => over[other].includes(slot))) };
}

/** The slots that are joined to the first. Each comes when it has most neighbours before it, and so least choice. */
function heapOf(first, { over, under }) {
  const [slots, waiting] = [[], new Map([[first, 0]])];
  while (waiting.size) {
    const [slot] = [...waiting].reduce((best, each) => (each[1] > best[1] ? each : best));
    waiting.delete(slot);
    slots.push(slot);
    for (const next of [...over[slot], ...under[slot]]) {
      if (!slots.includes(next)) waiting.set(next, (waiting.get(next) ?? 0) + 1);
    }
  }
  return slots;
}

function fits(cell, cells, { blockers }) {
  const isOn = (top, bottom) => top.row > bottom.row && blockers[bottom.slot].has(top.slot);
  return cells.every(
    (other) =>
      Math.abs(cell.column - other.column) <= MOST_COLUMNS &&
      (!overlap(cell, other) || isOn(cell, other) || isOn(other, cell)),
  );
}

/** A card lies straight on another, unless either has to leave room for a second. */
function coverCost(top, bottom, { over, under }) {
  const [aside, lower] = [Math.abs(top.column - bottom.column), top.row - bottom.row];
  if (!overlap(top, bottom)) return COSTS.apart + aside / 2 + 3 * Math.abs(lower - 1) + (lower < 1 ? COSTS.barely : 0);
  const isShared = over[bottom.slot].length > 1 || under[top.slot].length > 1;
  return COSTS.barely * (lower - 1) + COSTS.askew * Math.abs(aside - isShared);
}

function pairCost(one, other, graph) {
  if (graph.over[other.slot].includes(one.slot)) return coverCost(one, other, graph);
  if (graph.over[one.slot].includes(other.slot)) return coverCost(other, one, graph);
  return one.row === other.row && one.slot < other.slot !== one.column < other.column ? COSTS.outOfOrder : 0;
}

/** The cells that fit, as near as can be to where the slot's neighbours would have it. */
function choices(slot, cells, graph) {
  const wishes = cells.flatMap(({ slot: other, column, row }) => {
    const side = graph.under[slot].includes(other) - graph.over[slot].includes(other);
    return side ? [{ column, row: row + side }] : [];
  });
  for (let reach = 1; ; reach *= 2) {
    const span = (axis, more) => {
      const ends = wishes.map((wish) => wish[axis]);
      const first = Math.min(...ends) - more;
      return Array.from({ length: Math.max(...ends) + more - first + 1 }, (_, step) => first + step);
    };
    const columns = span("column", reach);
    const near = span("row", Math.ceil(reach / 6)).flatMap((row) => columns.map((column) => ({ slot, column, row })));
    const fitting = near.filter((cell) => fits(cell, cells, graph));
    if (fitting.length) return fitting;
  }
}

/** A beam search, which adds one card at a time to the best drawings so far. */
function arranged([first, ...others], graph) {
  let drawings = [{ cost: 0, cells: [{ slot: first, column: 0, row: 0 }] }];
  for (const slot of others) {
    drawings = drawings
      .flatMap(({ cost, cells }) =>
        choices(slot, cells, graph).map((cell) => ({
          cost: cells.reduce((sum, other) => sum + pairCost(cell, other, graph), cost),
          cells,
          cell,
        })),
      )
      .sort((one, other) => one.cost - other.cost)
      .slice(0, BEAM)
      .map(({ cost, cells, cell }) => ({ cost, cells: [...cells, cell] }));
  }
  return drawings[0].cells;
}

/** The layout's separate heaps. Each has its `columns` and `rows`, and for each slot a cell from its top left corner.
 * A cell `isApart` if one of the card's nearest blockers does not lie on it. */
export function heaps(coveredBy) {
  const [graph, found] = [relations(coveredBy), []];
  for (const first of coveredBy.keys()) {
    if (!found.some((cells) => cells.some(({ slot }) => slot === first)))
      found.push(arranged(heapOf(first, graph), graph));
  }
  return found.map((cells) => {
    const [columns, rows] = ["column", "row"].map((axis) => cells.map((cell) => cell[axis]));
    const [left, top] = [Math.min(...columns), Math.min(...rows)];
    const isApart = (cell) =>
      cells.some((other) => graph.over[cell.slot].includes(other.slot) && !overlap(cell, other));
    return {
      columns: Math.max(...columns) - left + 2,
      rows: Math.max(...rows) - top + 1,
      isPile: cells.every(({ slot }) => graph.over[slot].length < 2 && graph.under[slot].length < 2),
      cells: cells.map((cell) => ({
        ...cell,
        column: cell.column - left,
        row: cell.row - top,
        isApart: isApart(cell),
      })),
    };
  });
}
