// The rule fields of a form (rule_fields.html). No rule acts unseen, and none is taken away without a word.

import { byId, element, redraw } from "./dom.js";
import { GAMES } from "./games.js";

const LONGEST_LAYOUT = 24;
const HAS_SHAPE = /^\s*\d|"(columns|covered_by|cards)"/;

const shortened = (text) => (text.length > LONGEST_LAYOUT ? `${text.slice(0, LONGEST_LAYOUT)}…` : text);

/** Returns a function to call after a script has set the fields. */
export function connectRuleFields(form) {
  const { rules, draw_rule: drawRule, opening, layout } = form.elements;
  const game = () => GAMES.rules[rules.value];
  const setAside = new Map(); // from a control to the value that it had

  function putBack() {
    for (const [control, value] of setAside) control.value = value;
    byId("more-rules").open = true;
    layout.focus();
    layout.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function remark() {
    if (!setAside.size) {
      const verb = HAS_SHAPE.test(layout.value) ? "replaces" : "changes";
      return layout.value && !game().isGolf ? [`This is not ${game().title}: the layout below ${verb} its own.`] : [];
    }
    const names = [...setAside.keys()].map(({ name }) => name).join(" and ");
    const button = element("button", { type: "button", onclick: putBack }, `Put the ${names} back`);
    return [`Your ${names} ${setAside.size > 1 ? "were" : "was"} set aside, in favour of the game's own. `, button];
  }

  function draw() {
    for (const control of setAside.keys()) if (control.value) setAside.delete(control);
    const chosen = [drawRule, opening].map((each) => each.selectedIndex > 0 && each.selectedOptions[0].text);
    redraw(byId("more-rules-chosen"), [...chosen, shortened(layout.value)].filter(Boolean).join(" · "));
    redraw(byId("rules-remark"), remark());
  }

  // Who chooses TriPeaks means its own table. Golf's rule sets are also how a layout says what goes on a king.
  rules.addEventListener("input", () => {
    const filled = [layout, opening].filter((control) => control.value);
    if (game().isGolf) byId("more-rules").open ||= filled.length > 0;
    for (const control of game().isGolf ? [] : filled) {
      setAside.set(control, control.value);
      control.value = "";
    }
  });
  form.addEventListener("input", draw);
  window.addEventListener("pageshow", draw); // the browser may have filled the form in again
  return draw;
}
