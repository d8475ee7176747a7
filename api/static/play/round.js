// One round, and which moves it allows.

import { GAMES, layoutOf } from "../games.js";
import { JOKER, RANKLESS, RANKS, UNSEEN } from "./cards.js";
import { mostSpare } from "./packs.js";
import { Position } from "./position.js";
import { cardsOf, hiddenPile, putCard } from "./spots.js";
import { STATES, stateOf } from "./states.js";

export const placeInHand = (card) => `hand-${card}`;

export class Round {
  /** `start` is a position, and `rules` the rule fields. `deal` is its number, and `code` its code, if it has them.
   * `marks` say what helped the player (history.js), and `solutionMoves` how many of the last moves were a watched
   * solution's. `along` is the advice of a round whose cards the player names: "explore", "hints" or "asked".
   * `scoring` and `target` are those request fields, and `earned` the `{points, run}` of a game when it was joined.
   * `formerAims` has the last aim under each scoring that was left, the latest first.
   * `points` is the server's count, or null until it has come. `level` is its place in the pack that it was opened from.
   * All of it is stored as JSON, so a new field needs a default. */
  constructor({ id = Date.now(), deal = null, code = null, level = null, start, rules, ...progress }) {
    const { moves = [], marks = [], solutionMoves = 0, gaveUp = false, finished = false } = progress;
    const { scoring = null, target = null, earned = null, formerAims = [], points = null } = progress;
    Object.assign(this, { id, deal, code, start, moves, rules, marks, solutionMoves, gaveUp, finished });
    Object.assign(this, { level, scoring, target, earned, formerAims, points });
    this.along = progress.along ?? (this.knowsEveryCard ? null : "asked");
    // A link's moves may name cards that its board lacks, and an undo must not forget them.
    const cards = cardsOf(start);
    for (const [move, spot] of this.#movesWithSpots) {
      if (cards.get(spot) === UNSEEN && move.card !== UNSEEN) putCard(start, spot, move.card);
    }
  }

  /** Those that put a card on the waste, each with the spot that it came from. */
  get #movesWithSpots() {
    const spots = this.position.wasteSpots.slice(this.start.waste.length);
    return this.moves.filter(({ action }) => action !== "tap").map((move, index) => [move, spots[index]]);
  }

  /** Spare cards that no reward can reach do not count. */
  get knowsEveryCard() {
    const { table, streak } = this.dealt;
    const reach = mostSpare(
      this.layout,
      table.map(({ slot }) => slot),
      streak,
    );
    const cards = cardsOf({ ...this.start, spare: hiddenPile(this.start.spare).slice(0, reach) });
    return ![...cards.values()].includes(UNSEEN);
  }

  /** What the player presses to make a move: a column, a slot or a place in the hand. A draw's is undefined. */
  placeOf({ action, column, slot, card }) {
    if (action === "hand") return placeInHand(card);
    return action === "tap" && this.layout.columns ? slot % this.layout.columns : (column ?? slot);
  }

  /** The legal move at that place, if there is one. */
  moveAt(place) {
    return this.legalMoves.find((move) => this.placeOf(move) === place);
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
    const lacksCards = ["peek", "watch", "review"].includes(action) && !this.knowsEveryCard;
    const wouldMiscount = ["peek", "watch"].includes(action) && this.earned !== null; // Only a lead allows for those.
    const isUntouched = action === "end" && !this.hasBegun;
    return STATES[this.state].allows.includes(action) && !(lacksAMove || lacksCards || wouldMiscount || isUntouched);
  }

  /** The cards that a player has typed are worth keeping, even with no move standing. */
  get hasBegun() {
    return this.moves.length > 0 || this.marks.includes("along");
  }

  /** A copy, as it stood after so many moves. */
  after(count) {
    return new Round({ ...structuredClone(this), moves: structuredClone(this.moves.slice(0, count)), points: null });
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

  name(spot, card) {
    putCard(this.start, spot, card);
    for (const [move, each] of this.#movesWithSpots) if (each === spot) move.card = card;
  }

  /** After a correction. Returns the moves that went: the first that is now illegal, and all after it. */
  dropIllegalMoves() {
    const made = this.moves;
    this.moves = [];
    for (const move of made) {
      if (!this.#couldMake(move)) break;
      this.moves.push(move);
    }
    const dropped = made.slice(this.moves.length);
    this.solutionMoves = Math.max(this.solutionMoves - dropped.length, 0);
    return dropped;
  }

  /** While a card is unknown, only a draw of another card than the stock's next is sure to be wrong. */
  #couldMake(move) {
    if (move.action === "draw" && move.card !== this.position.stock[0]?.card) return false;
    return this.lacksACard || Boolean(this.moveAt(this.placeOf(move)));
  }

  /** Under a scoring a player may stop at any time, so that is giving up only while a target is still to be reached. */
  get mayFinish() {
    if (!this.scoring || this.solutionMoves) return false;
    return this.target === null || (this.points !== null && this.points >= this.target);
  }

  /** Ends it where the player's own moves have led, so any that a solution has just made are taken back. */
  end(isFinished = this.mayFinish) {
    if (this.solutionMoves) Object.assign(this, this.after(-this.solutionMoves), { solutionMoves: 0 });
    this[isFinished ? "finished" : "gaveUp"] = true;
  }

  /** As the fields of a request to explore, of a link and of the form. */
  get aim() {
    const { scoring, target, earned } = this;
    return scoring ? { scoring, ...(target !== null && { target }), ...earned } : {};
  }

  /** A target and points belong to their scoring, and come back with it. A run is the same under any. */
  aimUnder(scoring) {
    const aims = [this.aim, ...this.formerAims].filter((aim) => aim.scoring);
    return scoring ? { ...aims.find((aim) => aim.scoring === scoring), scoring, run: aims[0]?.run } : {};
  }

  /** It takes those fields as text too, and passes over any that is not a whole number. */
  aimAt({ scoring, target, points, run }) {
    const before = JSON.stringify(this.aim);
    const aims = [this.aim, ...this.formerAims];
    this.formerAims = aims.filter((aim) => aim.scoring && aim.scoring !== scoring);
    const whole = (value) => (scoring && /^-?\d+$/.test(value) ? Number(value) : undefined);
    const earned = Object.entries({ points: whole(points), run: whole(run) }).filter(([, each]) => each !== undefined);
    this.scoring = scoring || null;
    this.target = whole(target) ?? null;
    this.earned = earned.length ? Object.fromEntries(earned) : null;
    if (JSON.stringify(this.aim) !== before) this.points = null;
    return this;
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

  /** The start, with any cards that leave by themselves still there. */
  get dealt() {
    return new Position(this.layout, this.start);
  }

  get position() {
    return Position.after(this.layout, this.start, this.moves);
  }

  get table() {
    return this.position.table;
  }

  get cardsLeft() {
    return this.position.cardsLeft;
  }

  get exposed() {
    return this.table.filter(({ isCovered }) => !isCovered);
  }

  /** The unknown cards of the table that show, or that showed until another cleared them before the first move. */
  get unnamed() {
    const { dealt, position, layout } = this;
    const hasShown = (slot) =>
      !layout.face_down?.includes(slot) || (position.cardAt(slot) && !position.isCovered(slot));
    return dealt.table.filter(({ slot }) => dealt.cardAt(slot) === UNSEEN && hasShown(slot));
  }

  get lacksACard() {
    return this.unnamed.length > 0 || this.position.waste.includes(UNSEEN);
  }

  fits(card, top) {
    if (top === undefined) return this.rules.opening === "free";
    if (card === JOKER || top === JOKER) return true;
    if (top[0] === "K" && this.game.deadKing) return false;
    const gap = Math.abs(RANKS.indexOf(card[0]) - RANKS.indexOf(top[0]));
    return gap === 1 || (gap === RANKS.length - 1 && this.game.wraps);
  }

  /** Plays, taps, the draw, and then held cards. */
  get legalMoves() {
    const { table, waste, stock, hand, hasExploded } = this.position;
    if (hasExploded || !table.length || this.lacksACard) return [];
    const free = table.filter(({ isCovered, isLocked }) => !isCovered && !isLocked);
    const plays = free
      .filter(({ card }) => card !== RANKLESS && this.fits(card, waste.at(-1)))
      .map(({ place, card }) => ({ action: "play", [this.layout.columns ? "column" : "slot"]: place, card }));
    const taps = free.filter(({ card }) => card === RANKLESS).map(({ slot }) => ({ action: "tap", slot }));
    const mustPlay = plays.length > 0 && this.rules.draw_rule === "when-stuck";
    const draws = stock.length && !mustPlay ? [{ action: "draw", card: stock[0].card }] : [];
    return [...plays, ...taps, ...draws, ...[...new Set(hand)].map((card) => ({ action: "hand", card }))];
  }

  /** Its rule fields. A layout that names no hidden card is drawn face up, and the server must be told so. */
  get shownRules() {
    return { ...this.rules, ...(this.rules.layout && { layout: { face_down: [], ...this.rules.layout } }) };
  }

  /** The request for a question about the whole round. */
  get request() {
    return { position: this.start, moves: this.moves, ...this.rules };
  }

  /** The same, for the most points if the round counts them. */
  get scoredRequest() {
    return { ...this.request, ...(this.scoring && { scoring: this.scoring }) };
  }

  /** The request for a fair hint. Its points come from the moves, and otherwise it has only what the player can see. */
  get hintRequest() {
    if (this.scoring) return { ...this.scoredRequest, ...this.shownRules, ...this.earned };
    return { position: this.position.asSeen, ...this.shownRules };
  }
}
