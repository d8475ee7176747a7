// The play page: connects the controls.

import { byId, element } from "../dom.js";
import { reporting } from "../errors.js";
import { rulesName } from "../games.js";
import { hasKey } from "../key.js";
import { pressButtonsOnce } from "../presses.js";
import { siteUrl } from "../site.js";
import { connectAlong } from "./along.js";
import { advise, offerReview, watch } from "./helping.js";
import { drawHistory, drawLatePoints } from "./history.js";
import { addressOf } from "./links.js";
import { takesKey } from "./picker.js";
import { connectPoints } from "./points.js";
import { choose, endRound, round, roundEvents, say, showAddress, undo } from "./session.js";
import { catchUp, followAddress, isAddressUnopened, startAlong, startFrom, startWinnable } from "./starting.js";
import { placesByKey } from "./table.js";
import { fullRules } from "./words.js";

const DIGITS = [..."1234567890"];

async function share() {
  try {
    await navigator.clipboard.writeText(addressOf(round));
    say("The link to this position is copied.");
  } catch {
    showAddress();
    say("The address bar holds the link to this position.");
  }
}

function explainRules() {
  byId("how-title").textContent = rulesName(round.rules);
  const parts = Object.entries(fullRules(round)).flatMap(([heading, sentences]) => [
    element("dt", {}, heading),
    element("dd", {}, sentences.filter(Boolean).join(" ")),
  ]);
  byId("how-text").replaceChildren(...parts);
  byId("how-dialog").showModal();
}

function moveFocus(step) {
  const cards = [...byId("board").querySelectorAll("button")];
  cards.at((Math.max(cards.indexOf(document.activeElement), -Math.max(step, 0)) + step) % cards.length)?.focus();
}

/** Of several kinds, none is played unasked: the first gets the focus. */
function useHand() {
  const [first, ...others] = byId("hand").querySelectorAll("button");
  if (others.length) first.focus();
  else first?.click();
}

function onKey(event) {
  const isTyping = event.target.closest("input, textarea, select, dialog");
  if (!round || isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  if (takesKey(key)) return;
  const place = placesByKey(round)[DIGITS.indexOf(key)];
  const actions = {
    d: () => choose(undefined),
    h: () => byId("hint").click(),
    u: () => byId("undo").click(),
    w: useHand,
    arrowleft: () => moveFocus(-1),
    arrowright: () => moveFocus(1),
  };
  const action = place === undefined ? actions[key] : () => choose(place);
  if (!action || event.target.closest("#picker")) return;
  event.preventDefault(); // The move may give the focus to the card box, which would get the key too.
  action();
}

const buttons = {
  hint: () => advise("hint"),
  peek: () => advise("peek"),
  review: () => advise("review"),
  undo: () => undo(),
  next: () => startWinnable(byId("next")),
  how: explainRules,
  end: () => endRound(),
  watch,
  share,
};
for (const [id, action] of Object.entries(buttons)) byId(id).onclick = reporting(action);
for (const id of ["deal-form", "board-form"]) byId(id).onsubmit = reporting(() => startFrom(byId(id)));
byId("winnable-form").onsubmit = reporting(() => startWinnable(byId("winnable-form").querySelector("button")));
byId("along-form").onsubmit = reporting(() => startAlong(byId("along-form")));
document.addEventListener("keydown", onKey);
roundEvents.addEventListener("ended", () => round.allows("review") && !round.along && offerReview());
connectAlong();
connectPoints();
pressButtonsOnce();

const showConnection = () => (byId("offline").hidden = navigator.onLine);
for (const name of ["online", "offline"]) window.addEventListener(name, showConnection);
window.addEventListener("popstate", reporting(followAddress));
const retryAddress = () => isAddressUnopened() && reporting(followAddress)();
window.addEventListener("keychange", () => hasKey() && retryAddress());
window.addEventListener("reconnect", retryAddress);
window.addEventListener("reconnect", drawLatePoints);
window.addEventListener("pageshow", (event) => event.persisted && catchUp());
window.addEventListener("storage", () => {
  catchUp();
  drawHistory(round);
});
navigator.serviceWorker?.register(siteUrl("/offline.js")).catch(() => {}); // without it, only a reload needs the server

showConnection();
drawHistory(null);
drawLatePoints();
reporting(followAddress)();
