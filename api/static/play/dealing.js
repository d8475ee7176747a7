// New rounds from the server.

import { post } from "../api.js";
import { DEFAULT_GAME, GAMES, pickRules } from "../games.js";
import { UNSEEN } from "./cards.js";
import { Round } from "./round.js";
import { dealHere, givenCards } from "./shuffling.js";
import { cardsOf, putCard } from "./spots.js";

const SEARCH_MS = 20_000;

/** A code says which layout it is for, so nobody need choose that too. */
function withLayoutOfCode(request) {
  const isFor = (name) => request.deal?.trim().startsWith(GAMES.rules[name].codePrefix);
  const [, size] = request.deal?.trim().match(/^golf2-(\d+x\d+)-/) ?? [];
  const [asked, names] = [request.rules ?? DEFAULT_GAME, Object.keys(GAMES.rules)];
  const game = names.includes(asked) && [asked, DEFAULT_GAME, ...names].find(isFor); // the server reads other spellings
  if (request.layout) return request;
  return { ...request, ...(size && { layout: size }), ...(game && { rules: game }) };
}

export async function dealAsked({ scoring, target, points, run, level, ...request }, signal) {
  const game = await post("/v1/position", withLayoutOfCode(request), { signal });
  const [rules, name] = [pickRules(game), request.deal?.trim()];
  // A code has suits, and is laid out by the opening, so it need not give a pasted board back.
  const coded = game.code && (name ? game : await post("/v1/position", { deal: game.code, ...rules }, { signal }));
  const code = coded && JSON.stringify(coded.start) === JSON.stringify(game.start) ? game.code : null;
  const deal = name && !name.startsWith("golf") ? name : null;
  const marks = game.moves.length ? ["joined"] : [];
  const dealt = new Round({ deal, code, level, start: game.start, moves: game.moves, rules, marks });
  return dealt.aimAt({ scoring, target, points, run });
}

/** A round of these rules with only its fixed cards known. Any deal gives its shape, and the server checks the
 * rules on the way. */
export async function dealBlank(asked, along, signal) {
  const { start, rules } = await dealAsked({ deal: "1", ...asked }, signal).catch((error) => {
    if (!error.offline) throw error;
    return dealHere(asked);
  });
  const given = givenCards(rules);
  for (const spot of cardsOf(start).keys()) putCard(start, spot, given.get(spot) ?? UNSEEN);
  return new Round({ start, rules, along });
}

/** With no `difficulty`, any winnable deal will do. */
export async function dealWinnable(difficulty, rules, signal) {
  const deadline = performance.now() + SEARCH_MS;
  while (performance.now() < deadline) {
    const request = { deal: String(1 + Math.floor(Math.random() * 1e9)), ...rules };
    const rating = await post("/v1/rate", request, { signal }).catch((error) => {
      if (error.code !== "too_hard") throw error;
    });
    if (rating?.solvable && rating.difficulty === (difficulty ?? rating.difficulty)) return dealAsked(request, signal);
  }
  const message = `No ${difficulty ?? "winnable"} deal of this game turned up. Choose another grade, or deal by number.`;
  throw Object.assign(new Error(message), { field: "difficulty" });
}
