// Simulates the level's random deals with the largest stock, which also gives the rates for every smaller one.

import { byId, element, formFields, note, number, percent, redraw } from "../dom.js";
import { GAMES } from "../games.js";
import { playerName } from "../jobs/words.js";
import { largestStock } from "../play/packs.js";
import { stockChart, stockTable } from "./chart.js";
import { withStock } from "./design.js";
import { fillIn, playFields } from "./forms.js";
import { Kept, keyOf } from "./kept.js";
import { runBriefly } from "./running.js";
import { nearestStock, soundStocks } from "./stocks.js";
import { RATES } from "./words.js";

const [DEALS, GAMES_OF_A_DEAL, MOST_KEPT] = [2000, 20, 40];
const SIMULATION = { goal: "simulation", games: GAMES_OF_A_DEAL, keep: "summary", range: { first: "1", count: DEALS } };

const measured = new Kept("caddie-level-curves", []); // each has the `key` of its request, and its `rates`
let progress = ""; // of the measuring that is under way

const keyFor = (request) => keyOf([request, GAMES.ratingVersion]); // Other players come with each version.

/** One for each named player, and for the designer's own. A level's name and stock change none of them. */
function requests({ rules, layout }) {
  const [play, level] = [playFields(), withStock(rules, largestStock(layout, rules.opening))];
  delete level.layout.name;
  return [...new Set([play.player, ...GAMES.players])].map((player) => ({ ...level, ...play, player }));
}

function curvesOf(design) {
  const known = new Map(measured.value.map(({ key, rates }) => [key, rates]));
  const curves = requests(design).map((request) => ({ player: request.player, ...known.get(keyFor(request)) }));
  return curves.filter((curve) => curve.win_rate);
}

/** The stock at which an average deal comes nearest to the win rate that is to be found. */
function advice([own], stocks, stock) {
  const { target } = formFields(byId("find-form"));
  if (own?.player !== playFields().player || !target || !stocks.length) return [];
  const best = nearestStock(stocks, own.win_rate, target / 100);
  const isCapped = best === stocks.at(-1) && best < own.win_rate.length - 1;
  const words = `Nearest to ${target}% wins (${playerName(own.player)}) is a stock of ${best}, with ${percent(own.win_rate[best], 1)}. `;
  return [
    words,
    isCapped ? "A larger one leaves too few cards of the pack for every reward. " : null,
    best === stock
      ? null
      : element("button", { id: "use-stock", type: "button", class: "link", value: best }, "Use that stock"),
  ];
}

export function useStock({ target }) {
  if (target.id === "use-stock") fillIn(byId("design-form"), { stock: target.value });
}

export function drawCurves(design) {
  const [all, stock] = [design ? curvesOf(design) : [], design?.start.stock.length];
  const { measure } = formFields(byId("chart-form"));
  const stocks = design ? soundStocks(design.layout, design.rules.opening) : [];
  const most = Math.max(stock, ...stocks);
  const curves = all.map((curve) => ({ player: curve.player, rates: curve[measure].slice(0, most + 1) }));
  const title = `${RATES[measure]}, as a share of all games`;
  byId("charted").hidden = !curves.length;
  const room = byId("charted").clientWidth;
  redraw(byId("chart"), curves[0]?.rates.length > 1 ? stockChart(curves, stock, title, room) : []);
  redraw(byId("chart-table"), curves.length ? [note(title), stockTable(curves)] : []);
  redraw(byId("chart-advice"), advice(all, stocks, stock));
  const rates = curves.map(({ player, rates }) => `${playerName(player)} ${percent(rates[stock], 1)}`).join(", ");
  const method = `Each played ${number(DEALS)} deals ${GAMES_OF_A_DEAL} times.`;
  redraw(byId("chart-state"), progress || (rates && `${RATES[measure]} with a stock of ${stock}: ${rates}. ${method}`));
}

const ratesOf = (simulation) =>
  Object.fromEntries(
    Object.keys(RATES).map((name) => [name, [...Object.values(simulation[`${name}_by_stock`]), simulation[name]]]),
  );

/** `onChange` is called whenever there is more to draw. */
export async function measureCurves(design, signal, onChange) {
  function say(words) {
    progress = words;
    onChange();
  }
  signal.addEventListener("abort", () => say(""));
  try {
    for (const request of requests(design)) {
      const wordsFor = ({ progress: { done } }) =>
        `Played ${number(done)} of ${number(DEALS)} deals (${playerName(request.player)})…`;
      const { summary } = await runBriefly({ ...request, ...SIMULATION }, { signal, say, wordsFor });
      const curve = { key: keyFor(request), rates: ratesOf(summary.simulation) };
      measured.value = [curve, ...measured.value.filter(({ key }) => key !== curve.key)].slice(0, MOST_KEPT);
    }
  } finally {
    if (!signal.aborted) say("");
  }
}
