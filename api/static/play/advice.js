// Hints, peeks and reviews, in words. Each gives `{badges, panel, mark}`, and changes nothing.

import { PATIENCE_MS, post } from "../api.js";
import { element, note, number, percent, plural } from "../dom.js";
import { withSigns } from "./cards.js";
import { hasStock, moveName } from "./words.js";

// A peek or a review is many searches, and in a large layout each can take seconds.
const patience = 4 * PATIENCE_MS;

const item = (headline, detail) =>
  element("li", {}, element("strong", {}, headline), element("span", { class: "detail" }, detail));

function outcome(round, { solvable, stock_left: spare, cards_left: left }) {
  if (!solvable) return `${plural(left, "card")} left`;
  return hasStock(round) ? `a win with ${spare} to spare` : "a win";
}

function chanceText(chance) {
  if (chance > 0 && chance < 0.005) return "<1%";
  return chance < 1 && chance >= 0.995 ? ">99%" : percent(chance);
}

function ranked(round, title, options, text, label, footnote) {
  const items = options.map((option) => item(`${moveName(round, option)}: ${label(option)}`, withSigns(option.reason)));
  return {
    badges: options.map((option, rank) => ({
      place: round.placeOf(option),
      text: text(option),
      label: label(option),
      kind: rank ? "" : "best",
    })),
    panel: [element("h2", {}, title), element("ol", {}, items), note(footnote)],
  };
}

export async function hint(round, signal) {
  const { best, options, exact } = await post("/v1/hint", round.hintRequest, { signal });
  const chance = (option) => chanceText(option.win_chance);
  const points = (option) => number(Math.round(option.expected_points));
  const [text, label] = round.scoring
    ? [points, (option) => `${points(option)} points on average, ${chance(option)} to win`]
    : [chance, (option) => `${chance(option)} to win`];
  const kind = exact ? `Exact ${round.scoring ? "figures" : "chances"}` : "Estimates";
  const footnote = `${kind}, from the cards that you can see.${best ? "" : " Stopping here earns more on average."}`;
  return { ...ranked(round, "Hint", options, text, label, footnote), mark: "hint" };
}

export async function peek(round, signal) {
  const { options } = await post("/v1/hint", { ...round.scoredRequest, peek: true }, { signal, patience });
  const footnote = "The best result after each move, knowing every card.";
  const [text, label] = round.scoring
    ? [({ points }) => number(points), ({ points }) => plural(points, "point")]
    : [(option) => (option.solvable ? "wins" : `${option.cards_left} left`), (option) => outcome(round, option)];
  return { ...ranked(round, "Peek", options, text, label, footnote), mark: "peeked" };
}

/** What to show at the move that lost the win. */
async function turningPoint(round, index, signal) {
  const [made, there] = [round.moves[index], round.after(index)];
  const { options } = await post("/v1/hint", { ...there.request, peek: true }, { signal, patience });
  const winners = options.filter((option) => option.solvable);
  const items = [
    item(`${moveName(there, made)}: your move`, "It lost the win."),
    ...winners.map((option) => item(`${moveName(there, option)}: ${outcome(round, option)}`, withSigns(option.reason))),
  ];
  return {
    badges: [
      { place: round.placeOf(made), text: "lost", label: "your move, which lost the win", kind: "losing" },
      ...winners.map((option) => ({
        place: round.placeOf(option),
        text: "wins",
        label: "would have won",
        kind: "best",
      })),
    ],
    panel: [element("h2", {}, `Move ${index + 1}`), element("ol", {}, items)],
  };
}

function reviewHeadline(round, { steps, losing_move: losing, undo }) {
  if (!steps[0].before.solvable) return `This deal could not be won. The best was ${outcome(round, steps[0].before)}.`;
  if (losing === null) return "No move gave away the win.";
  const cause = steps[losing].verdict === "mistake" ? "a mistake" : "bad luck";
  return `Move ${losing + 1} lost the win, by ${cause}. Undo ${plural(undo, "move")} to get it back.`;
}

/** `goBack` gets the moves to take back, and the advice to show there. */
export async function review(round, signal, goBack) {
  const found = await post("/v1/review", { ...round.request, fair: true }, { signal, patience });
  const remarks = found.steps.flatMap((step, index) => {
    if (step.verdict === "fine") return [];
    const detail =
      step.verdict === "mistake"
        ? `A mistake: it gave up ${step.exact ? "" : "an estimated "}${Math.round(100 * step.win_chance_lost)} points of win chance.`
        : "Bad luck: a sound move on what you could see.";
    return [item(`${index + 1}. ${moveName(round.after(index), step.move)}`, detail)];
  });
  const there = found.undo && round.allows("undo") && (await turningPoint(round, found.losing_move, signal));
  const back = there ? [element("button", { onclick: () => goBack(found.undo, there) }, "Go back to that move")] : [];
  const panel = [
    element("h2", {}, "Review"),
    element("p", {}, reviewHeadline(round, found)),
    ...back,
    element("ol", {}, remarks),
  ];
  return { badges: [], panel, mark: "review" };
}
