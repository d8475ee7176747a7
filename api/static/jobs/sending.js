// Sends a new job, so that a second try after a lost reply gives the same job and not another.

import { PATIENCE_MS, get, post } from "../api.js";
import { byId } from "../dom.js";

const SLOWEST_BYTES_PER_MS = 20; // an upload tells nothing of its progress, so its patience goes by its size

// `crypto.randomUUID` is missing from a page that came over plain HTTP.
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

let key = newKey(); // it stays until a job is known to have been made with it

async function sendOnce(request) {
  byId("unanswered").hidden = true;
  try {
    const job = await request({ "Idempotency-Key": key });
    key = newKey();
    return job;
  } catch (error) {
    byId("unanswered").hidden = !error.offline;
    if (error.code !== "idempotency_key_reused") throw error;
    key = newKey(); // the try whose reply was lost did make a job, and the form has changed since
    return sendOnce(request);
  }
}

export const sendRequest = (fields) => sendOnce((headers) => post("/v1/jobs", fields, { headers }));

/** A browser will not send a file that has changed since it was chosen, and blames the network. */
async function checkReadable(file) {
  try {
    await file.slice(0, 1).arrayBuffer();
  } catch {
    const message = `“${file.name}” has changed or moved since you chose it. Choose it again.`;
    throw Object.assign(new Error(message), { code: "file_changed", field: "file" });
  }
}

export async function sendFile(file, options) {
  await checkReadable(file);
  const body = new FormData();
  body.append("file", file);
  const query = new URLSearchParams(options);
  const patience = PATIENCE_MS + file.size / SLOWEST_BYTES_PER_MS;
  return sendOnce((headers) => get(`/v1/jobs?${query}`, { method: "POST", body, headers, patience }));
}
