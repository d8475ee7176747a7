// Deals that are made in the browser, with no server.

import { DEFAULT_GAME, GAMES, isCustom, layoutOf, layoutText } from "../games.js";
import { JOKER, RANKS, SUITS } from "./cards.js";
import { Round } from "./round.js";
import { keptRounds } from "./store.js";

const DECK = [...RANKS].flatMap((rank) => [...SUITS].map((suit) => rank + suit));

const refusal = (field, message) => Object.assign(new Error(message), { field });

/** Only the server can check a layout, so this takes one that has been played before, or plain columns. */
function soundLayout(text) {
  const played = keptRounds().find(({ rules }) => rules.layout && layoutText(rules.layout) === text);
  if (played) return played.rules.layout;
  const [, columns, rows] = text.match(/^\s*(\d+)x(\d+)\s*$/i)?.map(Number) ?? [];
  if (columns * rows > 0 && columns * rows < DECK.length) return { columns, rows };
  throw Object.assign(refusal("layout", "This layout needs the server, which cannot be reached."), { offline: true });
}

function completeRules({ rules = DEFAULT_GAME, draw_rule = "any-time", opening = GAMES.rules[rules].opening, layout }) {
  return { rules, draw_rule, opening, ...(layout && { layout: soundLayout(layout) }) };
}

/** `asked` are the rule fields of a request. `pick(count)` gives the place of the next card among those left. */
export function dealHere(asked, pick = (count) => Math.floor(Math.random() * count)) {
  const rules = completeRules(asked);
  const { columns, rows, covered_by: coveredBy, decks = 1, jokers = 0, stock } = layoutOf(rules);
  const pack = [...Array(decks).fill(DECK).flat(), ...Array(jokers).fill(JOKER)];
  const isTurned = rules.opening === "turned";
  const ace =
    isTurned && !isCustom(rules) && GAMES.rules[rules.rules].opensOnAceOfSpades && pack.splice(pack.indexOf("AS"), 1);
  const take = (count) => Array.from({ length: count }, () => pack.splice(pick(pack.length), 1)[0]);
  const cards = coveredBy
    ? { slots: take(coveredBy.length) }
    : { columns: Array.from({ length: columns }, () => take(rows)) };
  const waste = ace || take(Number(isTurned));
  const start = { ...cards, waste, stock: take(stock ?? pack.length) };
  if ([...waste, ...start.stock].includes(undefined) || (rules.opening === "draw-first" && !start.stock.length)) {
    throw refusal("opening", "This game has no stock card for that opening.");
  }
  return new Round({ start, rules });
}
