// Talk to glyphfill, and keep the rows in step with the font.

import { say, state, update } from "./state.js";

export const family = Number(new URLSearchParams(location.search).get("family")) || 0;
const WHILE_READING_MS = 500;

export class LinkLost extends Error {}

export async function call(name, given = {}) {
  let response, answer;
  try {
    response = await fetch(`${family}/${name}`, { method: "POST", body: JSON.stringify(given) });
    answer = await response.json();
  } catch {
    if (state.link === "open") update({ link: "lost" });
    throw new LinkLost();
  }
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

export function report(error) {
  if (!(error instanceof LinkLost)) say(error.message, true);
}

function placeDiffers(old, row) {
  return (
    old.stage !== row.stage ||
    old.confidence !== row.confidence ||
    (state.view.fault && String(old.faults) !== String(row.faults))
  );
}

function takeIn({ revision, rows, status }) {
  if (revision < state.revision) return;
  for (const [char, name, stage, stamp, confidence, doubtful, faults] of rows) {
    const old = state.rows.get(char);
    const row = { char, name, stage, stamp, confidence, doubtful, faults };
    if (stage === "gone") {
      state.rows.delete(char);
      state.held.delete(char);
      state.selection.delete(char);
    } else {
      state.rows.set(char, row);
    }
    if (!state.held.has(char) && (!old || placeDiffers(old, row))) state.listing = null;
  }
  if (status.notice && status.notice !== state.status.notice) say(status.notice, true);
  update({ revision, status });
}

/** Fetches what has changed, without waiting for more. */
export async function catchUp() {
  takeIn(await call("changes", { since: state.revision - 1 }));
}

export async function follow() {
  while (state.link === "open") {
    try {
      takeIn(await call("changes", { since: state.revision }));
    } catch (error) {
      report(error);
      update({ link: state.link === "ended" ? "ended" : "lost" });
    }
    if (state.status.unread) await new Promise((done) => setTimeout(done, WHILE_READING_MS));
  }
}

export async function end() {
  await call("end");
  update({ link: "ended" });
}
