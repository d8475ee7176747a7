// The rules of the round in play, in words.

import { plural } from "../dom.js";
import { JOKER, RANKLESS, RANKS, cardName, rankOf, withArticle } from "./cards.js";
import { geometry } from "./geometry.js";
import { effectWords, specialRules, traitWords, traitsOf } from "./mechanics.js";
import { slotNamer } from "./naming.js";
import { jokerCount, mostHeld } from "./packs.js";
import { hiddenPile } from "./spots.js";

const LEAST_OFFSET = 0.4; // in card widths, for one card to be plainly to the left of another

const either = new Intl.ListFormat("en", { type: "disjunction" });
const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
const ordinal = (count) => count + ({ one: "st", two: "nd", few: "rd" }[ORDINALS.select(count)] ?? "th");

/** Or may come to have one, by a reward. */
export const hasStock = ({ start }) => hiddenPile(start.stock).length + hiddenPile(start.spare).length > 0;

/** A card that was named without its suit may be of any. */
const looksLike = (one, other) => one === other || one === rankOf(other) || other === rankOf(one);

/** A card of the table, told apart by where it lies from any other that shows, covered or not, and looks like it. */
function cardInWords(round, { card, column, slot }) {
  const name = cardName(card);
  const alike = round.table.filter((each) => looksLike(each.card, card));
  if (alike.length < 2) return name;
  if (round.layout.columns) return `${name} of column ${column + 1}`;
  const { spots } = geometry(round.layout);
  const offsets = alike.map(({ place }) => spots[place][0].x - spots[slot][0].x);
  const before = offsets.filter((offset) => offset < 0).length;
  const isInLine = offsets.filter((offset) => Math.abs(offset) < LEAST_OFFSET).length > 1;
  if (isInLine) return `${name} at ${slotNamer(round)(slot)}`;
  if (alike.length === 2) return `${name} on the ${before ? "right" : "left"}`;
  return `${ordinal(before + 1)} ${name} from the left`;
}

/** `round` stands where the move is to be made. */
export function moveName(round, move) {
  if (move.action === "tap") return `Tap the special card at ${slotNamer(round)(move.slot)}`;
  if (move.action === "hand") return `Play the ${cardName(move.card)} from your hand`;
  return move.action === "draw" ? "Draw" : `Play the ${cardInWords(round, move)}`;
}

/** After a correction that took back these moves. The first of them may rest on any card, so none is blamed. */
export function droppedNews(round, [first, ...rest]) {
  const others = rest.length ? `, with ${plural(rest.length, "later move")}` : "";
  const move = `Move ${round.moves.length + 1}, “${moveName(round, first)}”,`;
  return `${move} no longer fits the cards. It was taken back${others}.`;
}

/** What the round's last move did. `before` is the position that it was made in. */
export function moveNews(round, before) {
  const move = round.moves.at(-1);
  const verb = { play: "Played", draw: "Drew", tap: "Tapped", hand: "Played" }[move.action];
  const made = `${verb} the ${cardName(move.card ?? RANKLESS)}${move.action === "hand" ? " from your hand" : ""}.`;
  return [made, ...effectWords(before, round.position, move)].join(" ");
}

/** What the special cards did before the first move. */
export const openingNews = (round) => (round.moves.length ? [] : effectWords(round.dealt, round.position));

function kingsAndAces({ game }) {
  if (game.deadKing) return "Nothing goes on a king, and only a 2 goes on an ace.";
  return game.wraps ? "Kings and aces go on each other." : "Only a queen goes on a king, and only a 2 on an ace.";
}

function drawing(round) {
  if (!hasStock(round)) return "There is no stock to draw from.";
  return `Draw from the stock ${round.rules.draw_rule === "when-stuck" ? "only when no card can be played" : "at any time"}.`;
}

export const briefRules = (round) =>
  `Clear the table: play a card one rank above or below the waste. ${kingsAndAces(round)} ${drawing(round)}`;

/** Headings, each with its sentences. */
export function fullRules(round) {
  const { columns, face_down: faceDown } = round.layout;
  const special = specialRules(round.layout);
  const jokers = jokerCount(round.layout) || mostHeld(round.layout).includes(JOKER);
  const opening =
    round.rules.opening === "free"
      ? "The waste starts empty, and any open card may go first."
      : "The waste starts empty, so draw first.";
  return {
    "The goal": ["Move every card from the table to the waste."],
    "A play": [
      columns ? "The last card of each column is open." : "A card is open once nothing lies on it.",
      faceDown && "A face-down card turns up when it is open.",
      "Tap an open card that is one rank above or below the waste's top card. Suits do not matter.",
      kingsAndAces(round),
      jokers && "A joker goes on any card, and any card goes on it.",
      !round.start.waste.length && opening,
    ],
    "The stock": [
      drawing(round),
      hasStock(round) && "Its next card goes on the waste, whatever its rank. It is never dealt again.",
    ],
    ...(special.length && { "Special cards": special }),
    "The score": [
      "The round ends when no move is left. You score the cards still on the table, so lower is better, and 0 is a win.",
      hasStock(round) && "The best wins leave the most stock to spare.",
    ],
    Help: [
      "A hint gives each move's chance from the cards that you can see.",
      "A peek, the solution and a review know every card. Your rounds show what help you had.",
    ],
  };
}

function misfit(round, card, top) {
  const start = `The ${cardName(card)} does not go on the ${cardName(top)}`;
  const wanted = [...RANKS].filter((rank) => round.fits(rank, top)).map((rank) => withArticle(cardName(rank)));
  if (!wanted.length) return `${start}: under these rules nothing goes on a king.`;
  const isAround = card !== JOKER && ["AK", "KA"].includes(card[0] + top[0]);
  return `${start}: ${isAround ? "kings and aces do not meet here, so " : ""}it takes ${either.format(wanted)}.`;
}

/** Why the card at `place` cannot be played, or with no place, why there is no draw. `slot` is that of the card that
 * was pressed, which in a column need not be the last. */
export function refusal(round, place, slot) {
  const { position } = round;
  const { waste, stock, table } = position;
  if (place === undefined) {
    if (!stock.length) return hasStock(round) ? "The stock is empty." : drawing(round);
    return `You draw only when stuck, and the ${cardName(round.legalMoves[0].card)} can be played.`;
  }
  const pressed = table.findLast((each) => (slot === undefined ? each.place === place : each.slot === slot));
  if (!pressed) return "That column is empty.";
  const special = traitWords(traitsOf(position, pressed.slot, slotNamer(round)));
  if (pressed.isCovered) return `That card is covered. Play what lies on it first. ${special}`.trim();
  if (pressed.isLocked) return special;
  return waste.length ? misfit(round, pressed.card, waste.at(-1)) : "The first move is a draw.";
}

export const endName = (round) => (round.mayFinish ? "Finish" : "Give up");

const ending = ({ position }, otherwise) => (position.hasExploded ? "A bomb went off." : otherwise);

const afresh = (round) => (round.after(0).lacksACard ? "" : " To start it afresh, open it under Your rounds.");

const STANDINGS = {
  needsCard: () => "Say which card is marked in gold.",
  stuck: (round) => ending(round, "No move is left here."),
  won: (round) =>
    hasStock(round) ? `You won, with ${plural(round.position.stock.length, "card")} to spare!` : "You won!",
  lost: (round) =>
    `${ending(round, "No move is left.")} Your score is ${round.cardsLeft}: the cards still on the table.`,
  watched: () => "That was the solution. Undo takes all of it back.",
  finished: (round) => `You finished this round.${afresh(round)}`,
  givenUp: (round) => `You gave this round up.${afresh(round)}`,
};

/** Why no move can be made, or undefined if one can. */
export const standing = (round) => STANDINGS[round.state]?.(round);
