// A double click, or a key that is held down, presses a button once. Inside `data-repeats` are the buttons that people
// press several times on purpose.

const DOUBLE_CLICK_MS = 150; // two clicks that are each meant are seldom closer than this

let lastClick = null;

function swallow(event) {
  event.preventDefault();
  event.stopPropagation();
}

/** A finger has no habit of double-clicking, so each of its taps is meant. */
const isMeant = ({ repeater, isTap, time }) =>
  repeater && repeater === lastClick?.repeater && (isTap || time - lastClick.time > DOUBLE_CLICK_MS);

function onClick(event) {
  const click = {
    repeater: event.target.closest?.("[data-repeats]"),
    isTap: event.pointerType === "touch",
    time: event.timeStamp,
  };
  // `detail` counts the clicks of a burst, whatever has come to lie under the pointer since the first.
  const isSecond = event.detail > 0 && event.detail % 2 === 0;
  if (isSecond && event.target.closest?.("button, .card") && !isMeant(click)) swallow(event);
  lastClick = click;
}

export function pressButtonsOnce() {
  document.addEventListener("click", onClick, true);
  document.addEventListener(
    "keydown",
    (event) => event.repeat && event.key === "Enter" && !event.target.matches("textarea") && swallow(event),
    true,
  );
}
