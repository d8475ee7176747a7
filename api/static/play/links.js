// A round as a link. It lives after the #, so the server's logs never hold it.

import { layoutText } from "../games.js";
import { siteUrl } from "../site.js";
import { RANKLESS } from "./cards.js";

function moveWord({ action, card = RANKLESS, column, slot }) {
  return action === "draw" || action === "hand" ? `${action}:${card}` : `${card}@${column ?? slot}`;
}

export const movesText = (moves) => moves.map(moveWord).join(",");

export function linkTo(round, moves = round.moves) {
  const name = round.deal ?? round.code;
  const fields = { ...(name ? { deal: name } : { board: JSON.stringify(round.start) }), ...round.rules, ...round.aim };
  if (fields.layout) fields.layout = layoutText(fields.layout);
  if (moves.length) fields.moves = movesText(moves);
  return `#${new URLSearchParams(fields).toString().replace(/%(2C|3A|40)/g, decodeURIComponent)}`;
}

/** Two links give the same position if this makes them equal. */
export const withoutAim = (link) => link.replace(/&(scoring|target|points|run)=[^&]*/g, "");

/** The address at which a deal or a code starts. It takes the rule fields of a reply, and a `scoring` as text. */
export function addressOfDeal(deal, { layout, ...fields }) {
  return siteUrl(`/#${new URLSearchParams({ deal, ...fields, ...(layout && { layout: layoutText(layout) }) })}`);
}

export const addressOf = (round) => siteUrl(`/${linkTo(round)}`);

export function requestFromLink(link) {
  const fields = Object.fromEntries(new URLSearchParams(link.slice(1)));
  return fields.deal || fields.board ? fields : null;
}
