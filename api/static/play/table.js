// Draws the table.

import { byId, element, plural, sized } from "../dom.js";
import { rulesName } from "../games.js";
import { RANKLESS, UNSEEN, cardElement, cardName } from "./cards.js";
import { geometry } from "./geometry.js";
import { legend, markCard } from "./marks.js";
import { streakWords } from "./mechanics.js";
import { slotNamer, spotName } from "./naming.js";
import { mostHeld } from "./packs.js";
import { placeInHand } from "./round.js";
import { cardsOf, tableSpot } from "./spots.js";
import { hasStock } from "./words.js";

const gap = (label) => element("div", { class: "card gap", role: "img", "aria-label": label });

function decorate(button, place, playable, badges) {
  const badge = badges.find((each) => each.place === place);
  button.id = `pile-${place ?? "stock"}`;
  button.classList.add(...[playable && "playable", badge?.kind].filter(Boolean));
  if (badge) {
    const drawn = element("span", { class: "badge", "aria-hidden": "true" }, badge.text);
    button.append(sized(drawn, { letters: badge.text.length }));
  }
  button.ariaLabel = [button.ariaLabel, !playable && "not playable", badge?.label].filter(Boolean).join(", ");
  return button;
}

/** The places that the keys 1 to 9 and 0 stand for: each column, or each open card from the left. */
export function placesByKey(round) {
  const { spots } = geometry(round.layout);
  if (round.layout.columns) return [...spots.keys()];
  return round.exposed.map(({ place }) => place).sort((one, other) => spots[one][0].x - spots[other][0].x);
}

/** Held cards of one rank lie in one heap. */
function drawHand({ hand, layout }, playable, badges, onChoose) {
  const cards = [...new Set(hand)].map((card) => {
    const [button, place] = [cardElement("button", card), placeInHand(card)];
    const count = hand.filter((each) => each === card).length;
    if (count > 1) button.append(element("span", { class: "copies", "aria-hidden": "true" }, `×${count}`));
    button.ariaLabel += `, ${count} in your hand`;
    button.onclick = () => onChoose(place);
    return decorate(button, place, playable.includes(place), badges);
  });
  const hasHand = mostHeld(layout).length > 0;
  byId("hand").replaceChildren(...(hasHand && !cards.length ? [gap("Your hand is empty")] : cards));
  byId("hand").parentElement.hidden = byId("hand-key").hidden = !hasHand;
}

function drawSpecials(round, position) {
  const { layout } = round;
  byId("streak").hidden = !layout.streak;
  if (layout.streak) {
    Object.assign(byId("streak-bar"), { max: layout.streak.every, value: position.streak });
    byId("streak-words").textContent = streakWords(position);
  }
  byId("legend").replaceChildren(...legend(position, slotNamer(round)));
  byId("specials").hidden = !byId("legend").children.length;
}

/** `badges` are `{place, text, label, kind}`. `onChoose` gets a place and, for a card of the table, its slot. */
export function drawTable(round, badges, onChoose) {
  const { position } = round;
  const { waste, wasteSpots, stock } = position;
  const { spots, ...size } = geometry(round.layout);
  const [focused, playable, order] = [
    document.activeElement?.id ?? "",
    round.legalMoves.map((move) => round.placeOf(move)),
    placesByKey(round),
  ];
  const inReadingOrder = round.layout.columns
    ? position.table
    : position.table.sort((a, b) => order.indexOf(a.place) - order.indexOf(b.place));
  const cards = inReadingOrder.map(({ slot, place, height, card, isCovered, isHidden }) => {
    const drawn = sized(cardElement(isCovered ? "div" : "button", card), spots[place][height]);
    markCard(drawn, position, slot, slotNamer(round));
    drawn.onclick = () => onChoose(place, slot);
    if (!isHidden && card !== RANKLESS) drawn.dataset.spot = tableSpot({ place, height });
    if (round.layout.columns) drawn.ariaLabel += `, column ${place + 1}`;
    return isCovered ? drawn : decorate(drawn, place, playable.includes(place), badges);
  });
  sized(byId("board"), size);
  byId("table").replaceChildren(...cards);

  const back = cardElement("button", UNSEEN);
  back.append(element("span", { class: "count", "aria-hidden": "true" }, String(stock.length)));
  back.ariaLabel = `Draw, ${plural(stock.length, "card")} in the stock`;
  back.onclick = () => onChoose(undefined);
  byId("stock").replaceChildren(
    stock.length ? decorate(back, undefined, playable.includes(undefined), badges) : gap("The stock is empty"),
  );
  byId("stock").parentElement.hidden = !hasStock(round);
  const top = waste.length
    ? Object.assign(cardElement("div", waste.at(-1)), { ariaLabel: `Waste: ${cardName(waste.at(-1))}` })
    : gap("The waste is empty");
  if (wasteSpots.at(-1)) top.dataset.spot = wasteSpots.at(-1);
  byId("waste").replaceChildren(top);
  drawHand(position, playable, badges, onChoose);
  drawSpecials(round, position);

  const title = round.deal ? `Deal ${round.deal}` : round.along && "Playing along";
  const level = round.level && `Level ${round.level}`;
  byId("round-title").textContent = [level, title, rulesName(round.rules)].filter(Boolean).join(" · ");
  byId("score").textContent = `Score: ${plural(round.cardsLeft, "card")} left`;
  if (focused.startsWith("pile-")) (byId(focused) ?? byId("felt")).focus({ preventScroll: true });
}

/** The table while a card is being named. Each card that shows is then a button that calls `onPick` with its spot. */
export function drawTableToPick(round, asked, onPick) {
  drawTable(round, [], () => {});
  const [cards, { position }] = [cardsOf(round.start), round];
  for (const drawn of byId("board").querySelectorAll("[data-spot]")) {
    const { spot } = drawn.dataset;
    const [card, isAsked] = [cards.get(spot), spot === asked];
    const button = card === UNSEEN ? element("button", { class: "card blank" }) : cardElement("button", card);
    if (drawn.dataset.slot) markCard(button, position, Number(drawn.dataset.slot), slotNamer(round));
    button.style.cssText = drawn.style.cssText;
    button.classList.toggle("best", isAsked);
    button.ariaLabel = `${card === UNSEEN ? "Unknown card" : cardName(card)}, ${spotName(round, spot)}`;
    button.ariaPressed = String(isAsked);
    button.onclick = () => onPick(spot);
    drawn.replaceWith(button);
  }
}
