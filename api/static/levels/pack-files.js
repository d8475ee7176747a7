// The pack as files. They are made here, so they outlast the jobs that found its levels.

/** A row that `caddie batch` reads, and checks against its `expect`. */
export function fileRow({ row: { error, ...row }, play, expect }, place) {
  return { id: `Level ${place + 1}`, ...row, expect: { ...expect, ...play } };
}

export const ndjson = (levels) => levels.map((level, place) => `${JSON.stringify(fileRow(level, place))}\n`).join("");

/** Whatever a designer has typed lies inside JSON, so no cell can start a formula. */
function cell(value) {
  const text = value instanceof Object ? JSON.stringify(value) : String(value ?? "");
  return /[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function csv(levels) {
  const rows = levels.map(fileRow);
  const names = [...new Set(rows.flatMap(Object.keys))];
  const lines = [names, ...rows.map((row) => names.map((name) => row[name]))];
  return lines.map((cells) => `${cells.map(cell).join(",")}\n`).join("");
}
