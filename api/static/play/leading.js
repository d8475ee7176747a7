// Leads a player who can undo: what is left to do of a reply of `explore`, in words and a part at a time.

import { plural } from "../dom.js";
import { UNSEEN } from "./cards.js";
import { moveName } from "./words.js";

/** So many steps can be taken in at a glance, and fit under the table. */
const PART = 6;

/** An answer holds for as long as this does. */
const knowledgeOf = (round) => JSON.stringify([round.id, round.start, round.aim]);

const isUnderWay = (round, line) =>
  round.moves.length <= line.length &&
  round.moves.every((move, index) => round.placeOf(move) === round.placeOf(line[index]));

/** A step is `{undo, moves}`: going back, one move, or several draws in a row. */
function inSteps(undo, moves) {
  const steps = undo ? [{ undo, moves: [] }] : [];
  for (const move of moves) {
    if (move.action === "draw" && steps.at(-1)?.moves[0]?.action === "draw") steps.at(-1).moves.push(move);
    else steps.push({ undo: 0, moves: [move] });
  }
  return steps;
}

/** A plan is a way back along the line `from` to its first `kept` moves, and on along the line `to`. */
export function planOf(round, { undo, solution, ...reply }) {
  const [from, kept] = [[...round.moves], round.moves.length - undo];
  const onward = solution.map((move) => (move.action === "draw" ? { card: UNSEEN, ...move } : move));
  const [to, stepCount] = [[...from.slice(0, kept), ...onward], inSteps(undo, onward).length];
  return { reply, knowledge: knowledgeOf(round), kept, from, to, stepCount };
}

/** What is left of a plan, or null if the player has strayed from it. Asking again at each move might change it. */
function stepsLeft(plan, round) {
  const made = round.moves.length;
  if (plan?.knowledge !== knowledgeOf(round) || made < plan.kept) return null;
  if (isUnderWay(round, plan.to)) return inSteps(0, plan.to.slice(made));
  return isUnderWay(round, plan.from) ? inSteps(made - plan.kept, plan.to.slice(plan.kept)) : null;
}

function stepWords(round, steps) {
  const ahead = round.after(round.moves.length - (steps[0]?.undo ?? 0));
  return steps.map(({ undo, moves }) => {
    if (undo) return `Undo ${plural(undo, "move")}`;
    const words = moves[0].action === "draw" ? `Draw ${plural(moves.length, "card")}` : moveName(ahead, moves[0]);
    for (const move of moves) ahead.make(move, false);
    return words;
  });
}

const DOUBTS =
  "Check that each card is right. If you joined halfway, undo to the start in your app, and play along from there.";

function headline({ scoring, target }, reply, isDone) {
  const { status, out_of_reach: isOutOfReach, cards_left: left, points } = reply;
  const table = left ? `${plural(left, "card")} left` : "a clear table";
  const result = scoring ? `${plural(points, "point")} and ${table}` : table; // The moves may gain only the table.
  const aim = scoring && target !== null ? `reach ${plural(target, "point")}` : "clear the table";
  const noWay = isOutOfReach ? `There is no way to ${aim} from the first position that you gave. ` : "";
  if (status === "look") return `${noWay}Do this in your app, to turn up another card:`;
  if (isOutOfReach || (scoring && target === null)) {
    const best = reply.notices?.length ? result : `${result}, the best there is`; // A notice says that it is unproven.
    return noWay + (isDone ? `You have ${best}.` : `These moves end with ${best}:`);
  }
  if (!isDone) return `These moves ${aim}:`;
  return scoring ? `You have reached ${plural(target, "point")}.` : "The table is clear.";
}

/** The next part of a plan, or null if it no longer holds. `first` is the number of the first of its `steps`. */
export function nextPart(plan, round) {
  const left = stepsLeft(plan, round);
  if (!left) return null;
  const [steps, first] = [left.slice(0, PART), plan.stepCount - left.length + 1];
  const span = steps.length > 1 ? `Steps ${first} to ${first + steps.length - 1}` : `Step ${first}`;
  return {
    title: headline(round, plan.reply, !steps.length),
    doubts: [...(plan.reply.notices ?? []), ...(plan.reply.out_of_reach ? [DOUBTS] : [])].join(" "),
    count: steps.length && plan.stepCount > PART ? `${span} of ${plan.stepCount}` : "",
    first,
    steps,
    words: stepWords(round, steps),
  };
}
