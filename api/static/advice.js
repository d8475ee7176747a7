// Hints, peeks and reviews: asking for them, and saying them in words.

import { post } from "./api.js";
import { moveName, withSigns } from "./cards.js";
import { element, note, percent, plural } from "./dom.js";

const item = (headline, detail) => element("li", {}, element("strong", {}, headline), element("span", {}, detail));

const outcome = (result) =>
  result.solvable ? `a win with ${result.stock_left} to spare` : `${plural(result.cards_left, "card")} left`;

function chanceText(chance) {
  if (chance > 0 && chance < 0.005) return "<1%";
  return chance < 1 && chance >= 0.995 ? ">99%" : percent(chance);
}

function advice(title, options, badge, label, footnote) {
  const items = options.map((option) => item(`${moveName(option)}: ${label(option)}`, withSigns(option.reason)));
  return {
    badges: options.map((option) => ({ column: option.column, text: badge(option), label: label(option) })),
    panel: [element("h2", {}, title), element("ol", {}, items), note(footnote)],
  };
}

export async function fairHint(round) {
  const { position } = round;
  const hint = await post("/v1/hint", { position: { ...position, stock: position.stock.length }, ...round.rules });
  const chance = (option) => chanceText(option.win_chance);
  const footnote = `${hint.exact ? "Exact chances" : "Estimates"}, from the cards that you can see.`;
  return advice("Hint", hint.options, chance, (option) => `${chance(option)} to win`, footnote);
}

export async function peek(round) {
  const { options } = await post("/v1/hint", { ...round.request, peek: true });
  round.peeked = true;
  const badge = (option) => (option.solvable ? "wins" : `${option.cards_left} left`);
  return advice("Peek", options, badge, outcome, "The best result after each move, knowing the stock's order.");
}

function reviewHeadline({ steps, losing_move: losing, undo }) {
  if (!steps[0].before.solvable) return `This deal could not be won. The best was ${outcome(steps[0].before)}.`;
  if (losing === null) return "No move gave away the win.";
  const cause = steps[losing].verdict === "mistake" ? "a mistake" : "bad luck";
  return `Move ${losing + 1} lost the win, by ${cause}. Undo ${plural(undo, "move")} to get it back.`;
}

export async function review(round, undoMoves) {
  const found = await post("/v1/review", { ...round.request, fair: true });
  const remarks = found.steps.flatMap((step, index) => {
    if (step.verdict === "fine") return [];
    const detail = step.verdict === "mistake"
      ? `A mistake: it gave up ${step.exact ? "" : "an estimated "}${Math.round(100 * step.win_chance_lost)} points of win chance.`
      : "Bad luck: a sound move on what you could see.";
    return [item(`${index + 1}. ${moveName(step.move)}`, detail)];
  });
  const panel = [element("h2", {}, "Review"), element("p", {}, reviewHeadline(found)), element("ol", {}, remarks)];
  if (found.undo) panel.push(element("button", { onclick: () => undoMoves(found.undo) }, "Go back to that move"));
  return { badges: [], panel };
}
