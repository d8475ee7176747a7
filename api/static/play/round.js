// One round. Which moves are legal is the only game logic that the pages hold.

import { GAMES, layoutOf } from "../games.js";
import { JOKER, RANKS, UNSEEN } from "./cards.js";
import { STATES, stateOf } from "./states.js";

/** A column or a slot. A draw's is undefined. */
export const placeOf = (move) => move.column ?? move.slot;

export class Round {
  /** `start` is a position, and `rules` the rule fields. `deal` is its number, and `code` its code, if it has them.
   * `marks` say what helped the player (history.js), and `solutionMoves` how many of the last moves were a watched
   * solution's. All of it is stored as JSON, so a new field needs a default. */
  constructor({ id = Date.now(), deal = null, code = null, start, rules, ...progress }) {
    const { moves = [], marks = [], solutionMoves = 0, gaveUp = false } = progress;
    Object.assign(this, { id, deal, code, start, moves, rules, marks, solutionMoves, gaveUp });
  }

  /** A name in states.js. */
  get state() {
    return stateOf(this);
  }

  get isOpen() {
    return STATES[this.state].isOpen;
  }

  allows(action) {
    const lacksAMove = ["undo", "review"].includes(action) && this.moves.length === 0;
    return STATES[this.state].allows.includes(action) && !lacksAMove;
  }

  /** A player who moves on from a solution makes its moves their own. */
  make(move, bySolution) {
    this.moves.push(move);
    this.solutionMoves = bySolution ? this.solutionMoves + 1 : 0;
  }

  takeBack(count) {
    this.moves.splice(-count);
    this.solutionMoves = Math.max(this.solutionMoves - count, 0);
    this.mark("undo");
  }

  giveUp() {
    this.gaveUp = true;
  }

  get game() {
    return GAMES.rules[this.rules.rules];
  }

  get layout() {
    return layoutOf(this.rules);
  }

  mark(name) {
    if (!this.marks.includes(name)) this.marks.push(name);
  }

  /** A slot is a pile of one card or none. */
  get position() {
    const { columns, slots, waste, stock } = structuredClone(this.start);
    const piles = columns ?? slots.map((card) => (card ? [card] : []));
    const cards = Array.isArray(stock) ? stock : Array(stock).fill(UNSEEN);
    for (const move of this.moves) {
      if (move.action === "draw") cards.shift();
      else piles[placeOf(move)].pop();
      waste.push(move.card);
    }
    return { piles, waste, stock: cards };
  }

  /** Each card on the table, as the player sees it. */
  get table() {
    const { piles } = this.position;
    const { covered_by: coveredBy, face_down: faceDown = [] } = this.layout;
    return piles.flatMap((pile, place) =>
      pile.map((card, height) => {
        const isCovered = coveredBy ? coveredBy[place].some((cover) => piles[cover].length) : height < pile.length - 1;
        const isHidden = isCovered && faceDown.includes(height * piles.length + place);
        return { place, height, isCovered, card: isHidden ? UNSEEN : card };
      }),
    );
  }

  get cardsLeft() {
    return this.position.piles.flat().length;
  }

  get exposed() {
    return this.table.filter(({ isCovered }) => !isCovered);
  }

  /** A pasted board need not say what its face-down cards are. */
  get lacksACard() {
    return this.exposed.some(({ card }) => card === UNSEEN);
  }

  fits(card, top) {
    if (top === undefined) return this.rules.opening === "free";
    if (card === JOKER || top === JOKER) return true;
    if (top[0] === "K" && this.game.deadKing) return false;
    const gap = Math.abs(RANKS.indexOf(card[0]) - RANKS.indexOf(top[0]));
    return gap === 1 || (gap === RANKS.length - 1 && this.game.wraps);
  }

  get legalMoves() {
    if (this.lacksACard) return [];
    const { waste, stock } = this.position;
    const plays = this.exposed
      .filter(({ card }) => this.fits(card, waste.at(-1)))
      .map(({ place, card }) => ({ action: "play", [this.layout.columns ? "column" : "slot"]: place, card }));
    const mustPlay = plays.length > 0 && this.rules.draw_rule === "when-stuck";
    return stock.length && this.cardsLeft && !mustPlay ? [...plays, { action: "draw", card: stock[0] }] : plays;
  }

  /** The request for a question about the whole round. */
  get request() {
    return { position: this.start, moves: this.moves, ...this.rules };
  }

  /** The request for a question that may use only what the player can see. */
  get requestAsSeen() {
    const { piles, waste, stock } = this.position;
    for (const { place, height, card } of this.table) piles[place][height] = card;
    const cards = this.layout.columns ? { columns: piles } : { slots: piles.map(([card]) => card ?? null) };
    return { position: { ...cards, waste, stock: stock.length }, ...this.rules };
  }
}
