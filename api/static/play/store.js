// Rounds and results, kept in this browser. Each change reads them afresh, as another tab may have made one.

import { showError } from "../errors.js";
import { linkTo } from "./links.js";
import { Round } from "./round.js";

const [ROUNDS, RESULTS] = ["caddie-open-rounds-v1", "caddie-rounds-v1"];
const [MOST_IDLE_ROUNDS, MOST_RESULTS] = [20, 200];

function read(name) {
  try {
    return JSON.parse(localStorage.getItem(name)).filter((each) => each?.id);
  } catch {
    return [];
  }
}

function write(name, list) {
  try {
    localStorage.setItem(name, JSON.stringify(list));
  } catch {
    showError({ message: "This browser keeps no more for this site. The address bar holds your round." });
  }
}

const hasPeeked = ({ marks }) => ["peeked", "watched", "review"].some((mark) => marks.includes(mark));

/** The cards that a player has typed are worth keeping, even with no move standing. */
const hasBegun = (round) => round.moves.length > 0 || round.marks.includes("along");

export const isUnfinished = (round) => hasBegun(round) && round.isOpen;

/** The one last played comes first. */
export const keptRounds = () => read(ROUNDS).map((fields) => new Round(fields));

export function keepRound(round) {
  const rounds = [round, ...keptRounds().filter(({ id }) => id !== round.id)];
  const forgotten = rounds.filter((each) => !isUnfinished(each)).slice(MOST_IDLE_ROUNDS);
  write(
    ROUNDS,
    rounds.filter((each) => !forgotten.includes(each)),
  );
}

/** A stored result may have `peeked` in place of `marks`. */
export const results = () => read(RESULTS).map((result) => ({ marks: result.peeked ? ["peeked"] : [], ...result }));

const isBetter = (result, earlier) => result.cardsLeft < earlier.cardsLeft;

function resultOf(round) {
  const { id, deal, code, cardsLeft, marks, gaveUp } = round;
  const [link, peeked, bySolution] = [linkTo(round, []), hasPeeked(round), round.state === "watched"];
  return { id, deal, code, cardsLeft, marks, link, gaveUp, peeked, bySolution };
}

/** A round has one result. Finishing it again counts only if that does better, and the first score is then kept too.
 * A watched solution's result stands only while the player has none. */
export function recordResult(round) {
  const result = resultOf(round);
  const earlier = results().find(({ id, bySolution }) => id === round.id && !bySolution);
  if (earlier && (result.bySolution || !isBetter(result, earlier))) return;
  result.firstCardsLeft = earlier?.firstCardsLeft ?? earlier?.cardsLeft;
  write(RESULTS, [result, ...results().filter(({ id }) => id !== round.id)].slice(0, MOST_RESULTS));
}

export function withdrawResult(round, isMeant = () => true) {
  const others = results().filter((result) => result.id !== round.id || !isMeant(result));
  write(RESULTS, others);
}

export const withdrawWatchedResult = (round) => withdrawResult(round, ({ bySolution }) => bySolution);

/** Marks a new round with what its player already knows of these cards. */
export function markIfSeen(round) {
  if (round.lacksACard) return;
  const isSame = (other, link) => (round.code ? other.code === round.code : link === linkTo(round, []));
  const earlier = [
    ...keptRounds().filter((other) => (other.moves.length || other.marks.length) && isSame(other, linkTo(other, []))),
    ...results().filter((result) => isSame(result, result.link)),
  ];
  if (earlier.length) round.mark("again");
  if (earlier.some(hasPeeked)) round.mark("peeked");
}
