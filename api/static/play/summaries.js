// A round and its result, in the words of the history.

import { plural } from "../dom.js";
import { DEFAULT_GAME, GAMES } from "../games.js";
import { RANKLESS, UNSEEN, cardIndex } from "./cards.js";
import { requestFromLink } from "./links.js";
import { Round } from "./round.js";
import { isCounted } from "./store.js";

const NAMING_CARDS = 6;
const MARKS = {
  peeked: "peeked",
  watched: "peeked by watching the solution",
  review: "peeked at a review",
  undo: "went back",
  hint: "with hints",
  led: "led by exploring",
  again: "played before",
  joined: "began with moves made",
};

export function rulesOfLink(link) {
  const { rules = DEFAULT_GAME, opening = GAMES.rules[rules].opening, layout, ...rest } = requestFromLink(link) ?? {};
  const [columns, rows] = layout?.split("x") ?? [];
  return {
    ...rest,
    rules,
    opening,
    layout: layout && (layout.startsWith("{") ? JSON.parse(layout) : { columns, rows }),
  };
}

function startOf(link) {
  const { board, ...rules } = rulesOfLink(link);
  return new Round({ start: JSON.parse(board), rules });
}

/** A round that was given up before its first cards were named has no position to open. */
export const opensAfresh = ({ deal, code, link }) => Boolean(deal || code) || !startOf(link).lacksACard;

/** A board has no name, so it goes by its first open cards, which the player saw at the start. */
export function roundName({ deal, code, marks }, link) {
  if (deal || code) return deal ? `Deal ${deal}` : "A deal by its code";
  const { table } = startOf(link).dealt;
  const open = table.filter(({ card, isCovered }) => !isCovered && ![UNSEEN, RANKLESS].includes(card));
  const cards = open.slice(0, NAMING_CARDS).map(({ card }) => cardIndex(card));
  return [marks.includes("along") ? "Played along" : "A board", cards.join(" ")].filter(Boolean).join(": ");
}

const listed = (...parts) => parts.filter(Boolean).join(", ");

const pointsWords = (points) => isCounted({ points }) && plural(points, "point");

export const progressWords = ({ cardsLeft, points }) => listed(`${cardsLeft} left`, pointsWords(points));

export function resultWords({ cardsLeft, points, firstCardsLeft, firstPoints, gaveUp, marks }) {
  const score = listed(gaveUp && "Gave up", cardsLeft ? `${cardsLeft} left` : "Won", pointsWords(points));
  const first = pointsWords(firstPoints) || (firstCardsLeft && `${firstCardsLeft} left`);
  const remarks = listed(first && `first ${first}`, ...marks.map((mark) => MARKS[mark]));
  return remarks ? `${score} (${remarks})` : score;
}
