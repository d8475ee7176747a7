// Which cards a round still lacks, and which could be there.

import { JOKER, RANKS, SUITS, UNSEEN, cardName, rankOf } from "./cards.js";
import { geometry } from "./geometry.js";
import { copies, jokerCount, mostHeld, spotOfSlot } from "./packs.js";
import { cardsOf, partsOf, tableSpot } from "./spots.js";

const RANK_WORDS = { 1: "A", 10: "T", 0: "T", 11: "J", 12: "Q", 13: "K", ACE: "A", JACK: "J", QUEEN: "Q", KING: "K" };
const SIGN_SUITS = { "♣": "C", "♦": "D", "♥": "H", "♠": "S" };
const TYPED_CARD = /^(ACE|JACK|QUEEN|KING|1[0-3]|[0-9ATJQK])([CDHS♣♦♥♠]?)$/;

/** The unknown cards that the player can see, or has seen: the table's as a page is read, and then the waste's. */
export function missingSpots(round) {
  const [{ spots }, cards] = [geometry(round.layout), cardsOf(round.start)];
  const at = ({ place, height }) => spots[place][height];
  const shown = round.unnamed.sort((a, b) => at(a).y - at(b).y || at(a).x - at(b).x);
  return [...shown.map(tableSpot), ...round.position.wasteSpots].filter((spot) => cards.get(spot) === UNSEEN);
}

/** A copy whose moves the server can count. A card that has only just turned up has earned nothing, so any will do. */
export function withStandIns(round) {
  const copy = round.after(round.moves.length);
  const drawn = round.position.wasteSpots.slice(-1).filter((spot) => spot && partsOf(spot)[0] !== "table");
  const unplayed = [...round.table.map(tableSpot), ...drawn];
  for (const spot of missingSpots(round).filter((each) => unplayed.includes(each))) {
    const card = ranksOf(round).find((rank) => !objection(copy, spot, rank));
    if (card) copy.name(spot, card);
  }
  return copy;
}

const wordsOf = (text) => text.match(/[^\s,\uFE0E\uFE0F]+/g) ?? [];

function readCard(word) {
  const [, rank, suit] = word.toUpperCase().match(TYPED_CARD) ?? [];
  if (rank) return (RANK_WORDS[rank] ?? rank) + (SIGN_SUITS[suit] ?? suit);
  if (word.toUpperCase() === JOKER) return JOKER;
  throw new Error(`“${word}” is not a card. Type one as 7, 10 or Q, with a space before the next.`);
}

/** As in "7 10h q". */
export const readCards = (text) => wordsOf(text).map(readCard);

/** Typed in place of a card that has left the table. */
export const GONE = "-";

export const readCardsOrGone = (text) => wordsOf(text).map((word) => (word === GONE ? GONE : readCard(word)));

export const ranksOf = ({ layout }) => [...RANKS, ...(jokerCount(layout) ? [JOKER] : [])];

/** Why the card cannot be at that spot, or undefined if it can. */
export function objection(round, spot, card) {
  const [decks, jokers, held] = [copies(round.layout), jokerCount(round.layout), mostHeld(round.layout)];
  const isOfPack = ([each, other]) => !(partsOf(each)[0] === "waste" && each !== "waste:0" && held.includes(other));
  const named = [...cardsOf(round.start)].filter(([each]) => each !== spot).filter(isOfPack);
  const others = [...named.map(([, each]) => each), ...(round.start.cleared ?? [])];
  const advice = "If one of them was a slip, correct that first.";
  if (card === JOKER && !jokers) return "This game has no jokers.";
  const most = card === JOKER ? jokers : decks * SUITS.length;
  if (others.filter((each) => rankOf(each) === rankOf(card)).length >= most) {
    return `That cannot be: the pack has ${most} of the ${cardName(rankOf(card))}, and all have been seen. ${advice}`;
  }
  if (card !== rankOf(card) && others.filter((each) => each === card).length >= decks) {
    return `That cannot be: the ${cardName(card)} has been seen ${decks > 1 ? "twice" : "already"}. ${advice}`;
  }
}

export function spotName(round, spot) {
  const [pile, place, height] = partsOf(spot);
  if (pile === "waste") return "first waste";
  if (pile !== "table") return `${pile === "stock" ? "draw" : "extra card"} ${place + 1}`;
  if (round.layout.columns) return `column ${place + 1}, row ${height + 1}`;
  const spots = geometry(round.layout).spots.map(([each]) => each);
  const { x, y } = spots[place];
  const rows = new Set(spots.map((each) => each.y).filter((each) => each <= y));
  return `row ${rows.size}, card ${spots.filter((each) => each.y === y && each.x <= x).length}`;
}

/** A function that says where a slot lies. It leaves out the comma, as several may stand in a list. */
export const slotNamer = (round) => (slot) => spotName(round, spotOfSlot(round.layout, slot)).replace(",", "");
