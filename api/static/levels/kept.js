// The page's work, kept in this browser. Each use reads it afresh, as another tab may have changed it.

export class Kept {
  #unsaved; // what the browser had no room for, which then lasts as long as the page

  constructor(name, otherwise) {
    Object.assign(this, { name, otherwise });
  }

  get isSaved() {
    return this.#unsaved === undefined;
  }

  get value() {
    return this.isSaved ? (JSON.parse(localStorage.getItem(this.name)) ?? this.otherwise) : this.#unsaved;
  }

  set value(value) {
    try {
      localStorage.setItem(this.name, JSON.stringify(value));
      this.#unsaved = undefined;
    } catch {
      this.#unsaved = value;
    }
  }
}

/** The same text for equal values, in whatever order their fields were written. */
export const keyOf = (value) =>
  JSON.stringify(value, (_, each) =>
    each?.constructor === Object
      ? Object.fromEntries(
          Object.keys(each)
            .sort()
            .map((name) => [name, each[name]]),
        )
      : each,
  );
