// One rate of each player, against the size of the stock.

import { element, percent, svg, svgLabel, table } from "../dom.js";
import { playerName } from "../jobs/words.js";

const [WIDEST, HEIGHT, LEFT, FOR_NAMES, TOP, BOTTOM] = [450, 240, 40, 66, 10, 200];
const TOPS = [0.01, 0.02, 0.04, 0.1, 0.2, 0.4, 0.6, 0.8, 1];
const [LINE_HEIGHT, TICK_WIDTH] = [12, 28];

/** Each name stands at the end of its line, but never on another name. */
function names(curves, right, y) {
  let free = Infinity;
  return curves
    .toSorted((one, other) => one.rates.at(-1) - other.rates.at(-1))
    .map(({ player, rates }) => {
      const height = Math.min(y(rates.at(-1)) + 4, free);
      free = height - LINE_HEIGHT;
      return svgLabel(right + 6, height, playerName(player), "start", { "data-player": player });
    });
}

/** `curves` are `{player, rates}`, with a rate for each stock from none to the largest. Where the `room` in pixels
 * is small, the lines shrink and the labels do not. */
export function stockChart(curves, chosenStock, title, room) {
  const width = Math.min(room, WIDEST);
  const right = width - FOR_NAMES;
  const most = curves[0].rates.length - 1;
  const top = TOPS.find((each) => curves.every(({ rates }) => Math.max(...rates) <= each));
  const x = (stock) => LEFT + ((right - LEFT) * stock) / most;
  const y = (rate) => BOTTOM - ((BOTTOM - TOP - 2 * LINE_HEIGHT) * rate) / top;
  const grid = [0, 1, 2, 3, 4].flatMap((step, _, { length }) => {
    const rate = (top * step) / (length - 1);
    return [
      svg("line", { class: "grid", x1: LEFT, x2: right, y1: y(rate), y2: y(rate) }),
      svgLabel(LEFT - 6, y(rate) + 4, `${Number((100 * rate).toFixed(2))}%`, "end"),
    ];
  });
  const stocks = [...curves[0].rates.keys()].filter((stock) => stock % Math.ceil(TICK_WIDTH / (x(1) - x(0))) === 0);
  const marks = [
    ...stocks.map((stock) => svgLabel(x(stock), BOTTOM + 16, String(stock), "middle")),
    svgLabel((LEFT + right) / 2, HEIGHT - 4, "Cards in the stock", "middle"),
    svg("line", { class: "chosen", x1: x(chosenStock), x2: x(chosenStock), y1: TOP + 4, y2: BOTTOM }),
    svgLabel(x(chosenStock), TOP, "yours", "middle"),
    ...curves.map(({ player, rates }) =>
      svg("polyline", {
        class: "trace",
        "data-player": player,
        points: rates.map((rate, stock) => [x(stock), y(rate)]).join(" "),
      }),
    ),
  ];
  const attributes = { viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": `${title}, by stock` };
  return [
    element("figcaption", {}, title),
    svg("svg", attributes, grid, marks, names(curves, right, y)),
  ];
}

export const stockTable = (curves) =>
  table(
    ["Stock", ...curves.map(({ player }) => playerName(player))],
    curves[0].rates.map((_, stock) => [String(stock), ...curves.map(({ rates }) => percent(rates[stock], 1))]),
  );
