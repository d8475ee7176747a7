// Shows the pack, and acts on it.

import { byId, element, number, percent, plural, redraw, table } from "../dom.js";
import { pickRules, rulesName } from "../games.js";
import { saveAs } from "../jobs/downloads.js";
import { keepingFocus, update } from "../jobs/steady.js";
import { playerName } from "../jobs/words.js";
import { addressOfDeal } from "../play/links.js";
import { moveUp, pack, recordChecks, removeLevels } from "./pack.js";
import { csv, fileRow, ndjson } from "./pack-files.js";
import { runBriefly } from "./running.js";
import { RATES, checkWords, dealName, packWords, rangeText, starsRemark } from "./words.js";

const removals = []; // for each, the function that undoes it

const detail = (text) => (text ? element("span", { class: "detail" }, text) : null);

function levelCells(level, place) {
  const { row, play, expect, check } = level;
  const [name, deal] = [`level ${place + 1}`, dealName(row)];
  const action = (id, text, more) =>
    element("button", { class: "link", name: id, value: place, "aria-label": `${text}: ${name}`, ...more }, text);
  const address = addressOfDeal(deal ?? row.code, {
    ...pickRules(row),
    level: place + 1,
    ...(play.scoring && { scoring: play.scoring }),
  });
  const most = Number.isInteger(row.points) && `A win earns at most ${number(row.points)}`;
  const stars = element("span", { class: "stars" }, row.stars?.map(number).join(" · ") || "None");
  const lack =
    row.error &&
    element(
      "span",
      { class: "failed" },
      row.solution ? "Too hard to simulate" : "Too hard to solve, so it has no solution",
    );
  return [
    String(place + 1),
    [deal ? `Deal ${deal}` : "A secret deal", detail(`${rulesName(row)} · ${row.difficulty}`), lack || null],
    [playerName(play.player), detail(`close: ${plural(play.close, "card")}`)],
    ...Object.keys(RATES).map((rate) => [
      row.games ? percent(row[rate], 1) : "",
      detail(expect[rate] && rangeText(expect[rate])),
    ]),
    play.scoring ? [stars, detail(starsRemark(row.stars ?? [])), detail(most)] : "",
    check ? element("span", { class: check.as_expected ? "passed" : "failed" }, checkWords(check)) : "",
    element(
      "div",
      { class: "actions" },
      element("a", { href: address, target: "_blank", "aria-label": `Play ${name}` }, "Play"),
      action("edit", "Use layout"),
      action("up", "Move up", place ? {} : { disabled: "" }),
      action("remove", "Remove"),
    ),
  ];
}

export function drawPack() {
  const levels = pack.value;
  const headings = ["Level", "Deal", "Player", ...Object.values(RATES), "Points for stars", "Check", ""];
  const drawn = table(headings, levels.map(levelCells));
  // In a narrow window the cells wrap, and each shows its own heading.
  for (const cell of drawn.querySelectorAll("td")) if (cell.textContent) cell.dataset.heading = headings[cell.cellIndex];
  keepingFocus(() => {
    update(byId("pack-table"), levels.length ? drawn : []);
    for (const id of ["check", "ndjson", "csv", "empty"]) byId(id).disabled = !levels.length;
    byId("undo").hidden = !removals.length;
  });
  byId("pack-unsaved").hidden = pack.isSaved;
  redraw(byId("pack-state"), packWords(levels));
}

export async function checkPack(signal) {
  const levels = pack.value;
  const say = (words) => redraw(byId("pack-state"), words);
  const wordsFor = ({ progress }) => `Checked ${number(progress.done)} of ${plural(levels.length, "level")}…`;
  try {
    recordChecks(levels, (await runBriefly({ deals: levels.map(fileRow) }, { signal, say, wordsFor })).rows);
  } finally {
    drawPack();
  }
}

function change(make) {
  make();
  drawPack();
}

/** By the name of a row's button. */
export const levelActions = {
  remove: (place) => change(() => removals.push(removeLevels(place, 1))),
  up(place) {
    change(() => moveUp(place));
    byId("pack-table")
      .querySelector(`[name=up][value="${place - 1}"]:enabled`)
      ?.focus();
  },
};

/** By the id of its button. */
export const packActions = {
  ndjson: () => saveAs("pack.ndjson", new Blob([ndjson(pack.value)])),
  csv: () => saveAs("pack.csv", new Blob([csv(pack.value)])),
  empty: () => confirm("Remove every level from the pack?") && change(() => removals.push(removeLevels(0, Infinity))),
  undo: () => change(removals.pop()),
};
