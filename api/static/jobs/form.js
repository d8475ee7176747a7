// The form for a new job.

import { byId, formFields } from "../dom.js";
import { connectRuleFields } from "../rule-fields.js";
import { sendFile, sendRequest } from "./sending.js";

const form = byId("job-form");
const asNumber = (text) => text && Number(text);

connectRuleFields(form);

/** A part that does not apply is hidden, and disabled so that it is neither checked nor sent. */
export function showPartsThatApply() {
  const chosen = [form.elements.source.value, ...new FormData(form).getAll("include")];
  for (const part of form.querySelectorAll("[data-for]")) {
    part.hidden = part.disabled = !part.dataset.for.split(" ").some((name) => chosen.includes(name));
  }
}

export async function submitJob() {
  const {
    source,
    first,
    count,
    wanted,
    scan_limit: scanLimit,
    file,
    list,
    seed,
    difficulty,
    verify,
    ...rest
  } = formFields(form);
  const all = (name) => new FormData(form).getAll(name);
  const options = {
    ...rest,
    include: all("include"),
    verify: verify && verify / 100,
    max_states: asNumber(rest.max_states),
  };
  if (source === "range") return sendRequest({ range: { first, count: Number(count) }, seed, ...options });
  if (source === "find") {
    const find = { first, count: Number(wanted), difficulty: all("difficulty"), scan_limit: asNumber(scanLimit) };
    return sendRequest({ find, seed, ...options });
  }
  const upload = source === "file" ? file : new File([list], "A pasted list");
  const job = await sendFile(upload, options).catch((error) => {
    if (error.code === "file_changed") form.elements.file.value = "";
    throw Object.assign(error, { field: error.field ?? ([400, 413, 422].includes(error.status) ? source : undefined) });
  });
  form.elements.file.value = "";
  return job;
}
