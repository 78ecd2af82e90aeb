// Outlines are fetched when they come into view, and again when their glyph has changed.

import { call, report } from "./server.js";
import { state, update } from "./state.js";

const AT_ONCE = 60;
const MOST_KEPT = 6000;

const shapes = new Map(); // by master and character
const details = new Map();
const seen = new Map(); // by character: the stamp of the outline that was last drawn
let wanted = new Map(); // in this frame: each character by its key
let isFetching = false;
let failures = 0; // in a row. One or two may only mean that an editor is saving.

const stampOf = (char) => state.rows.get(char)?.stamp ?? 0;

function keep(cache, key, value) {
  cache.delete(key);
  cache.set(key, value);
  if (cache.size > MOST_KEPT) cache.delete(cache.keys().next().value);
}

/** The latest that is known, which for a moment after a change is the one before. */
export function shapeOf(char, master = 0) {
  const key = `${master} ${char}`;
  const found = shapes.get(key);
  // Before the font is read, the standard form may stand in for a glyph that it has.
  const mayHave = found?.standard && found.surveys !== state.status.surveys;
  if (!found || found.stamp < stampOf(char) || mayHave) wanted.set(key, { char, master });
  if (found) seen.set(char, found.stamp);
  return found;
}

export function detailOf(char) {
  const found = details.get(char);
  const isOld = !found || found.stamp < stampOf(char) || found.surveys !== state.status.surveys;
  if (isOld) wanted.set("detail", { char });
  return found;
}

/** What a verdict is about: the glyph as it is on screen, or else as it is listed. */
export function stampSeen(char, isOnScreen) {
  return isOnScreen ? (seen.get(char) ?? stampOf(char)) : stampOf(char);
}

export function beginFrame() {
  wanted = new Map();
}

export async function fetchWanted() {
  if (isFetching || !wanted.size || state.link !== "open" || state.status.problem) return;
  const { surveys } = state.status;
  const missing = [...wanted.values()].filter((each) => "master" in each).slice(0, AT_ONCE);
  const detail = wanted.get("detail");
  isFetching = true;
  try {
    for (const [master, each] of Map.groupBy(missing, (each) => each.master)) {
      const found = await call("outlines", { chars: each.map((e) => e.char).join(""), master });
      for (const [char, shape] of Object.entries(found)) {
        keep(shapes, `${master} ${char}`, { ...shape, surveys });
      }
      update();
    }
    // The grid goes first, unless it is hidden.
    if (detail && (missing.length < AT_ONCE || state.large)) {
      keep(details, detail.char, { ...(await call("glyph", detail)), surveys });
    }
    failures = 0;
  } catch (error) {
    if (++failures > 2) report(error);
    await new Promise((done) => setTimeout(done, 1000));
  }
  isFetching = false;
  update();
}
