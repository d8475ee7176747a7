// Layouts to start from, as text.

/** A fan of five, under which four and three cards lie face down. */
function fan() {
  const cards = [3, 4, 5].flatMap((count, layer) =>
    Array.from({ length: count }, (_, place) => {
      const fromMiddle = place - (count - 1) / 2;
      const card = { x: 110 * fromMiddle, y: 80 * layer - 8 * fromMiddle ** 2, layer, angle: -8 * fromMiddle };
      return JSON.stringify(card);
    }),
  );
  const fields = '"name": "The fan", "stock": 10, "face_down": "covered", "card_width": 100, "card_height": 140';
  return `{${fields}, "cards": [\n${cards.join(",\n")}\n]}`;
}

/** It has no shape, and so changes TriPeaks' own. */
const VAULT = `{"name": "The vault", "stock": 16, "hand": ["JOKER"],
"streak": {"every": 5, "adds": {"stock": 1}},
"specials": {"4": {"leaves": "itself", "adds": {"stock": 3}},
"10": {"locked_by": [16]}, "16": {"leaves": "tap"},
"13": {"bomb": 8}}}`;

/** The fields of the design form, by the id of a button. */
export const EXAMPLES = {
  "example-cards": { layout: fan(), stock: "" },
  "example-specials": { rules: "tripeaks", layout: VAULT, stock: "" },
};
