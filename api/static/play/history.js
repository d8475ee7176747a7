// Draws the player's rounds: those that wait to be finished, and the results of the rest.

import { byId, element, moment, note, table } from "../dom.js";
import { rulesName } from "../games.js";
import { countKept } from "./counting.js";
import { linkTo } from "./links.js";
import { isUnfinished, keepRound, keptRounds, recordResult, results } from "./store.js";
import { opensAfresh, progressWords, resultWords, roundName, rulesOfLink } from "./summaries.js";
import { endName } from "./words.js";

const detail = (text) => element("span", { class: "detail" }, text);

const scoringName = (scoring) => (/^\w+$/.test(scoring) ? `${scoring} scoring` : "own scoring");

function dealCell(round, link, opens = true) {
  const { code, scoring } = round;
  return element(
    "div",
    {},
    element("a", opens ? { href: link } : {}, roundName(round, link)),
    detail([rulesName(rulesOfLink(link)), scoring && scoringName(scoring)].filter(Boolean).join(" · ")),
    code ? element("code", { class: "detail" }, code) : null,
  );
}

const scoreCell = ({ id }, words, button = null) => element("div", {}, words, detail(moment(id)), button);

/** The round on the table, which is not listed as waiting. */
let current = null;

/** Lists the points of rounds that were left before those had been counted. */
export const drawLatePoints = () => countKept().then((count) => count && drawHistory(current));

function end(round) {
  round.end();
  recordResult(round);
  keepRound(round);
  drawHistory(current);
  drawLatePoints();
}

export function drawHistory(onTable) {
  current = onTable;
  const waiting = keptRounds()
    .filter((round) => isUnfinished(round) && round.id !== current?.id)
    .map((round) => [
      dealCell(round, linkTo(round)),
      scoreCell(round, progressWords(round), element("button", { onclick: () => end(round) }, endName(round))),
    ]);
  const finished = results().map((result) => [
    dealCell(result, result.link, opensAfresh(result)),
    scoreCell(result, resultWords(result)),
  ]);
  byId("unfinished").replaceChildren(waiting.length ? table(["Unfinished", "So far"], waiting) : "");
  byId("history").replaceChildren(
    finished.length ? table(["Finished", "Score"], finished) : note("Finished rounds appear here."),
  );
}
