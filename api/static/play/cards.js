// Cards on screen and in words.

import { element } from "../dom.js";

export const [RANKS, SUITS, JOKER, UNSEEN, RANKLESS] = ["A23456789TJQK", "CDHS", "JOKER", "??", "*"];

const SIGNS = { C: "♣", D: "♦", H: "♥", S: "♠" };
const SUIT_NAMES = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };
const RANK_NAMES = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };
const OTHER_NAMES = { [JOKER]: "joker", [UNSEEN]: "face-down card", [RANKLESS]: "special card" };
const AS_TEXT = "\uFE0E"; // phones would otherwise draw a suit as an emoji

export const rankOf = (card) => (card === JOKER ? JOKER : card[0]);

export function cardName(card) {
  if (card in OTHER_NAMES) return OTHER_NAMES[card];
  const [rank, suit] = card;
  return `${RANK_NAMES[rank] ?? rank}${suit ? ` of ${SUIT_NAMES[suit]}` : ""}`;
}

export const withArticle = (name) => `${/^[a8]/.test(name) ? "an" : "a"} ${name}`;

/** A sentence from the server, with "KS" and "TH" written as on the cards. */
export const withSigns = (text) => text.replace(/\b[A2-9TJQK][CDHS]\b/g, cardIndex);

function indexAndSign(card) {
  const [rank, suit] = card === JOKER ? "★" : card;
  return [rank === "T" ? "10" : rank, suit ? SIGNS[suit] + AS_TEXT : ""];
}

/** As in a card's corner. */
export const cardIndex = (card) => indexAndSign(card).join("");

export function cardElement(tag, card) {
  const attributes = { "aria-label": cardName(card), ...(tag === "div" && { role: "img" }) };
  if (card === UNSEEN) return element(tag, { class: "card back", ...attributes });
  if (card === RANKLESS) return element(tag, { class: "card rankless", ...attributes });
  const [index, sign] = indexAndSign(card);
  return element(
    tag,
    { class: ["D", "H"].includes(card[1]) ? "card red" : "card", ...attributes },
    element("span", { class: "corner", "aria-hidden": "true" }, index + sign),
    element("span", { class: "pip", "aria-hidden": "true" }, sign || index),
  );
}
