// Draws the player's rounds: those that wait to be finished, and the results of the rest.

import { byId, element, moment, note, table } from "../dom.js";
import { DEFAULT_GAME, GAMES, rulesName } from "../games.js";
import { linkTo, requestFromLink } from "./links.js";
import { isUnfinished, keepRound, keptRounds, recordResult, results } from "./store.js";

const MARKS = {
  peeked: "peeked",
  watched: "peeked by watching the solution",
  review: "peeked at a review",
  undo: "went back",
  hint: "with hints",
  led: "led by exploring",
  again: "played before",
  joined: "began with moves made",
};

const detail = (text) => element("span", { class: "detail" }, text);

function rulesOfLink(link) {
  const { rules = DEFAULT_GAME, opening = GAMES.rules[rules].opening, layout, ...rest } = requestFromLink(link) ?? {};
  const [columns, rows] = layout?.split("x") ?? [];
  return {
    ...rest,
    rules,
    opening,
    layout: layout && (layout.startsWith("{") ? JSON.parse(layout) : { columns, rows }),
  };
}

function dealCell({ deal, code, marks }, link) {
  const unnamed = marks.includes("along") ? "A game played along" : "A board";
  const name = deal ? `Deal ${deal}` : code ? "A deal by its code" : unnamed;
  return element(
    "div",
    {},
    element("a", { href: link }, name),
    detail(rulesName(rulesOfLink(link))),
    code ? element("code", { class: "detail" }, code) : null,
  );
}

function scoreCell({ id, cardsLeft, firstCardsLeft, gaveUp, marks }) {
  const remarks = [firstCardsLeft && `first ${firstCardsLeft} left`, ...marks.map((mark) => MARKS[mark])].filter(
    Boolean,
  );
  const score = cardsLeft ? `${gaveUp ? "Gave up, " : ""}${cardsLeft} left` : "Won";
  return element("div", {}, score, remarks.length ? ` (${remarks.join(", ")})` : "", detail(moment(id)));
}

function giveUp(round, current) {
  round.giveUp();
  recordResult(round);
  keepRound(round);
  drawHistory(current);
}

export function drawHistory(current) {
  const waiting = keptRounds()
    .filter((round) => isUnfinished(round) && round.id !== current?.id)
    .map((round) => [
      dealCell(round, linkTo(round)),
      element(
        "div",
        {},
        detail(`${round.cardsLeft} left`),
        element("button", { onclick: () => giveUp(round, current) }, "Give up"),
      ),
    ]);
  const finished = results().map((result) => [dealCell(result, result.link), scoreCell(result)]);
  byId("unfinished").replaceChildren(waiting.length ? table(["Unfinished", "So far"], waiting) : "");
  byId("history").replaceChildren(
    finished.length ? table(["Finished", "Score"], finished) : note("Finished rounds appear here."),
  );
}
