// Rounds and results, kept in this browser. Each change reads them afresh, as another tab may have made one.

import { showError } from "../errors.js";
import { linkTo, movesText, withoutAim } from "./links.js";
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

export const isUnfinished = (round) => round.hasBegun && round.isOpen;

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

const keepResults = (list) => write(RESULTS, list.slice(0, MOST_RESULTS));

/** Under one scoring the points decide, so a finish that has yet to be counted waits until it has been. */
function isBetter(result, earlier) {
  const hasFewerCards = result.cardsLeft < earlier.cardsLeft;
  if (!isCounted(earlier) || result.scoring !== earlier.scoring) return hasFewerCards;
  return isCounted(result) && (result.points === earlier.points ? hasFewerCards : result.points > earlier.points);
}

/** A stored result may have no `points` at all. */
export const isCounted = ({ points = null }) => points !== null;

function resultOf(round) {
  const { id, deal, code, cardsLeft, marks, gaveUp, scoring, points } = round;
  const [link, bySolution] = [linkTo(round, []), round.state === "watched"];
  const moves = movesText(round.moves);
  return { id, deal, code, cardsLeft, marks, link, gaveUp, bySolution, scoring, points, moves };
}

const scoringOf = ({ scoring = null }) => scoring;

/** A round has one result. Finishing it again counts only if that does better, and the first score is then kept too.
 * Points of two scorings cannot be compared, so other moves under another scoring are a result of their own.
 * A result that a watched solution made, or may have led to before the player gave up, stands only while the player
 * has none. */
export function recordResult(round) {
  const result = resultOf(round);
  const isRival = (other) =>
    other.id === round.id && (other.bySolution || [null, round.scoring].includes(scoringOf(other)));
  const own = results().filter(({ id, bySolution }) => id === round.id && !bySolution);
  const earlier = own.find(isRival);
  const isBorrowed = result.bySolution || (round.gaveUp && round.marks.includes("watched"));
  if (own.some(({ moves }) => isBorrowed || moves === result.moves) || (earlier && !isBetter(result, earlier))) return;
  result.firstCardsLeft = earlier?.firstCardsLeft ?? earlier?.cardsLeft;
  result.firstPoints = earlier?.scoring === result.scoring ? (earlier.firstPoints ?? earlier.points) : null;
  keepResults([result, ...results().filter((other) => !isRival(other))]);
}

/** The points come later than the moves, and go wherever those were kept. A finish may only now prove the better.
 * A result keeps the scoring that it was played under, whatever is chosen afterwards. */
export function keepPoints(round) {
  const { id, scoring, points } = round;
  const isSame = (other) => other.id === id && linkTo(other) === linkTo(round);
  write(
    ROUNDS,
    keptRounds().map((other) => (isSame(other) ? { ...other, points } : other)),
  );
  const all = results();
  const earlier = all.find((result) => result.id === id && result.scoring === scoring);
  if (!earlier || round.isOpen) return;
  if (earlier.moves !== movesText(round.moves)) return recordResult(round);
  Object.assign(earlier, { points, link: linkTo(round, []) });
  keepResults(all);
}

export function withdrawResult(round, isMeant = () => true) {
  const others = results().filter((result) => result.id !== round.id || !isMeant(result));
  keepResults(others);
}

export const withdrawWatchedResult = (round) => withdrawResult(round, ({ bySolution }) => bySolution);

/** Marks a new round with what its player already knows of these cards. */
export function markIfSeen(round) {
  if (round.lacksACard) return;
  const start = withoutAim(linkTo(round, []));
  const isSame = (other, link) => (round.code ? other.code === round.code : withoutAim(link) === start);
  const earlier = [
    ...keptRounds().filter((other) => (other.moves.length || other.marks.length) && isSame(other, linkTo(other, []))),
    ...results().filter((result) => isSame(result, result.link)),
  ];
  if (earlier.length) round.mark("again");
  if (earlier.some(hasPeeked)) round.mark("peeked");
}
