// The level that the form describes. The server reads it, so that the page draws what the solver will play.

import { post } from "../api.js";
import { byId, formFields, plural, redraw, sized } from "../dom.js";
import { GAMES, layoutName, layoutOf, pickRules } from "../games.js";
import { cardElement } from "../play/cards.js";
import { geometry } from "../play/geometry.js";
import { legend, markCard } from "../play/marks.js";
import { levelFacts } from "../play/mechanics.js";
import { Round } from "../play/round.js";
import { inPageWords } from "./words.js";

const deal = (rules, signal) => post("/v1/position", { deal: "1", ...rules }, { signal });

export const withStock = (rules, stock) => ({ ...rules, layout: { ...layoutOf(rules), stock } });

/** A layout may be refused for want of a stock, and then gets the form's. Only the server reads the rest of its text. */
async function dealAsTyped({ stock, layout, ...fields }, signal) {
  try {
    return await deal({ ...fields, ...(layout?.trim() && { layout }) }, signal);
  } catch (error) {
    if (stock === undefined || error.field !== "layout" || !/\bstock\b/.test(error.message)) throw error;
    return deal({ ...fields, layout: layout.replace("{", `{"stock": ${Number(stock)}, `) }, signal).catch((second) => {
      const hadItsOwn = /appears twice|as both/.test(second.message);
      throw hadItsOwn ? error : second;
    });
  }
}

/** A round of the level, at the start of its first deal, with `remarks` on what may not have been meant. */
export async function readDesign(signal) {
  const fields = formFields(byId("design-form"));
  let game = await dealAsTyped(fields, signal);
  const ownStock = game.start.stock.length;
  byId("design-form").elements.stock.placeholder = ownStock;
  if (fields.stock !== undefined) {
    game = await deal(withStock(pickRules(game), Number(fields.stock)), signal).catch((error) => {
      throw error.field === "layout" ? Object.assign(error, { field: "stock" }) : error;
    });
  }
  const remarks = (game.notices ?? []).map(inPageWords);
  if (game.start.stock.length !== ownStock) remarks.push(`“Stock” takes the place of the layout's own ${ownStock}.`);
  return Object.assign(new Round({ start: game.start, rules: pickRules(game) }), { remarks });
}

const slotName = (slot) => `slot ${slot}`;

/** As it is dealt, so with any cards that leave before the first move. */
export function drawDesign({ layout, rules, start, dealt, table, remarks }) {
  const { spots, ...size } = geometry(layout);
  sized(byId("board"), size);
  const cards = dealt.table.map(({ slot, place, height, card }) => {
    const drawn = Object.assign(sized(cardElement("div", card), spots[place][height]), { title: slotName(slot) });
    return markCard(drawn, dealt, slot, slotName);
  });
  byId("table").replaceChildren(...cards);
  byId("legend").replaceChildren(...legend(dealt, slotName));
  const open = table.filter(({ isCovered }) => !isCovered).length;
  redraw(byId("preview-title"), layout.name ?? GAMES.rules[rules.rules].title);
  const shape = layoutName({ ...layout, stock: start.stock.length });
  const facts = [`${shape}. It starts with ${plural(open, "card")} uncovered.`, ...levelFacts(layout)];
  if (spots.flat().some(({ apart }) => apart)) facts.push("A shaded card has a blocker that could not be drawn on it.");
  redraw(byId("preview-facts"), [...facts, ...remarks].join(" "));
}
