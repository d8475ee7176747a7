// Which round is on the table: the one in the address, the one last played, or a new one from the forms.

import { bringIntoView, byId, formFields } from "../dom.js";
import { perform } from "./activity.js";
import { dealAsked, dealBlank, dealWinnable } from "./dealing.js";
import { linkTo, requestFromLink, withoutAim } from "./links.js";
import { showRules, takeRules } from "./rules-form.js";
import { begin, round, say } from "./session.js";
import { dealHere } from "./shuffling.js";
import { keptRounds, markIfSeen } from "./store.js";

const NO_ROUND = "Choose a deal under New round.";
const REFUSALS = [400, 413, 422];

const resumable = () => keptRounds().filter((each) => !each.gaveUp && !each.finished);

const keptAt = (link) =>
  resumable().find((each) => linkTo(each) === link) ??
  resumable().find((each) => withoutAim(linkTo(each)) === withoutAim(link));

function put(next, news = "Your move.", options = {}) {
  begin(next, news, options);
  showRules(next.rules); // Its example may need this round's layout, which has now been kept.
}

/** A link's scoring comes first. Otherwise a player who counts points goes on counting them, except in a round that was
 * begun in another way. */
function aimed(next, asked, isResumed) {
  if (asked.scoring) return next.aimAt(asked);
  return round && !isResumed ? next.aimAt({ scoring: round.scoring }) : next;
}

function putNew(dealt, news) {
  markIfSeen(dealt);
  const kept = !dealt.lacksACard && keptAt(linkTo(dealt)); // Two blank tables look alike, and are not the same game.
  if (kept) kept.level = dealt.level;
  put(aimed(kept || dealt, dealt.aim, kept && kept.hasBegun), news);
}

/** The round before it stays a step back in the browser's history. */
function putAsked(dealt, news) {
  if (round) history.pushState(null, "");
  byId("felt").focus({ preventScroll: true });
  putNew(dealt, news);
  bringIntoView(byId("felt"));
}

export const startFrom = (form) =>
  perform(
    form.querySelector("button"),
    (signal) => dealAsked({ ...formFields(form), ...takeRules() }, signal),
    putAsked,
  );

export const startAlong = (form) =>
  perform(form.querySelector("button"), (signal) => dealBlank(takeRules(), formFields(form).along, signal), putAsked);

export async function startWinnable(button) {
  const [{ difficulty }, rules] = [formFields(byId("winnable-form")), takeRules()];
  const news = `A winnable deal${difficulty ? `, graded ${difficulty}` : ""}. Your move.`;
  if (!round) say("Looking for a winnable deal…");
  await perform(
    button,
    (signal) => dealWinnable(difficulty, rules, signal),
    (dealt) => putAsked(dealt, news),
  ).catch((error) => {
    if (!round) say(NO_ROUND);
    if (!error.offline) throw error;
    putAsked(dealHere(rules), "The server cannot be reached, so this is a random deal. It may not be winnable.");
  });
}

/** A link that the server refused leaves the address. Any other stays there, so that it can be tried again. */
async function doWithoutLink(error) {
  const [isRefused, last] = [REFUSALS.includes(error.status), round ?? resumable()[0]];
  if (last) put(last, "The link did not open, so this is your last round.", { keepsAddress: !isRefused });
  else if (isRefused) await startWinnable(null);
  else say(NO_ROUND);
  throw Object.assign(error, { message: `The link did not open. ${error.message}` });
}

/** A step of the browser's history names its round, which may have gone on since. A link gives just its position. */
export async function followAddress() {
  const linked = requestFromLink(location.hash || location.search);
  const named = keptRounds().find(({ id }) => id === history.state?.round);
  const known = named ?? (linked ? keptAt(location.hash) : resumable()[0]);
  if (known) put(linked && !named ? aimed(known, linked, known.hasBegun) : known);
  else if (linked) await perform(null, (signal) => dealAsked(linked, signal), putNew).catch(doWithoutLink);
  else await startWinnable(null);
  bringIntoView(byId("felt"));
}

/** Whether the address has yet to give a round, as when it lacked a key or the server. */
export const isAddressUnopened = () => !round || history.state?.round !== round.id;

/** After a move in another tab. */
export function catchUp() {
  const kept = keptRounds().find(({ id }) => id === round?.id);
  const asText = (each) => JSON.stringify({ ...each, points: null }); // Either tab may be the first to count those.
  if (kept && asText(kept) !== asText(round)) put(kept, "This round went on in another tab.");
}
