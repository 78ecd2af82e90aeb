// The keys, and the list of them that "?" shows.

import { cellBelow, linesInView } from "./grid.js";
import { stepMaster } from "./inspector.js";
import { Button, Dialog, html } from "./lib.js";
import { current, listing, moveTo, select, toggleSelected } from "./listing.js";
import { setView, state, update } from "./state.js";
import { Wishes } from "./steering.js";
import { moreVariants, pickVariant } from "./variants.js";
import { confident, judge, undecided, undo } from "./verdicts.js";

const flip = (name) => () => update({ [name]: !state[name] });
const groupRows = () => (current()?.section.hasHeading ? current().section.rows : []);
const resize = (step) => update({ tileSize: Math.max(56, Math.min(state.tileSize + step, 264)) });
export const showKeys = () => update({ dialog: { View: Keys } });
export const showWishes = () => update({ dialog: { View: Wishes } });

export function switchTheme() {
  const { style } = document.documentElement;
  const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : prefersDark;
  style.colorScheme = isDark ? "light" : "dark";
}

function back() {
  if (state.selection.size) select([]);
  else if (state.large) update({ large: false });
  else if (state.view.search) setView({ search: "" });
  else update({ showVariants: false, message: null });
}

const MOVES = {
  ArrowLeft: () => state.cursor - 1,
  ArrowRight: () => state.cursor + 1,
  ArrowUp: () => cellBelow(-1),
  ArrowDown: () => cellBelow(1),
  PageUp: () => cellBelow(-linesInView()),
  PageDown: () => cellBelow(linesInView()),
  Home: () => 0,
  End: () => Infinity,
};

// Each is: the keys, what they do, and the action, which is given the key.
const KEYS = {
  Verdicts: [
    ["A", "Accept", () => judge("accept")],
    ["R", "Redraw", () => judge("redraw")],
    ["M", "I will mend this: mark it in the editor", () => judge("mend")],
    ["X Delete", "Remove", () => judge("remove")],
    ["Z Ctrl+Z", "Undo", undo],
    ["V", "Show or hide the variants", flip("showVariants")],
    ["1 2 3 4 5 6", "Pick a variant", (key) => pickVariant(key - 1)],
    ["N", "Six more variants", moreVariants],
    ["Shift+A", "Accept the rest of this group", () => judge("accept", undecided(groupRows()))],
    ["H", "Accept all listed above the confidence", () => judge("accept", confident())],
  ],
  "Moving and selecting": [
    ["← → ↑ ↓", "Move. With Shift, select"],
    ["Space", "Select or deselect", toggleSelected],
    ["S", "Select this group", () => select(groupRows())],
    ["Ctrl+A", "Select all listed", () => select(listing().cells)],
    ["/", "Search", () => document.querySelector("[type=search]").select()],
    ["G", "Group by component", () => setView({ grouped: !state.view.grouped })],
    ["Escape", "Go back", back],
  ],
  Looking: [
    ["Enter", "One glyph large", flip("large")],
    ["P", "Points", flip("points")],
    ["C", "Colour the parts by their source", flip("parts")],
    ["F", "Ring the faults", flip("rings")],
    ["[ ]", "Lighter or bolder master", (key) => stepMaster(key === "[" ? -1 : 1)],
    ["- =", "Smaller or larger grid", (key) => resize(key === "-" ? -16 : 16)],
    ["T", "Light or dark", switchTheme],
    ["W", "What you prefer and avoid", showWishes],
    ["?", "These keys", showKeys],
  ],
};
const ACTIONS = new Map(
  Object.values(KEYS).flatMap((group) =>
    group.flatMap(([keys, , action]) => keys.split(" ").map((key) => [key, action])),
  ),
);
const ALIASES = { " ": "Space", Backspace: "Delete", "+": "=" };

/** A Korean or Thai layout has other letters, so there a key goes by its place. */
function nameOf(event) {
  const place = event.code.match(/^(?:Key|Digit)(.)$/)?.[1];
  const byPlace = place && (/\d/.test(place) ? !event.shiftKey : !/^[ -~]$/.test(event.key));
  const key = byPlace && !ACTIONS.has(event.key) ? place : (ALIASES[event.key] ?? event.key);
  if (!/^[a-z]$/i.test(key)) return event.ctrlKey || event.metaKey ? "" : key;
  const held = (event.ctrlKey || event.metaKey ? "Ctrl+" : "") + (event.shiftKey ? "Shift+" : "");
  return held + key.toUpperCase();
}

export function onKey(event) {
  const { target, key } = event;
  if (state.dialog || event.isComposing || event.altKey) return;
  if (target.matches("input:not([type=range]), select")) {
    if (key === "Escape" || (key === "Enter" && target.matches("input"))) {
      event.preventDefault();
      target.blur();
      document.querySelector(".grid").focus();
    }
    return;
  }
  const isTheControls = target.matches("input") ? key in MOVES : ["Enter", " "].includes(key);
  if (isTheControls && target.matches("input, button")) return;
  const name = nameOf(event);
  if (!(name in MOVES) && !ACTIONS.get(name)) return;
  event.preventDefault();
  if (name in MOVES) moveTo(MOVES[name](), event.shiftKey);
  else if (!event.repeat) ACTIONS.get(name)(name); // a held key must not judge unseen glyphs
}

function Keys() {
  const close = () => update({ dialog: null });
  const line = ([keys, words]) =>
    html`<dt>${keys.split(" ").map((key) => html`<kbd>${key}</kbd>`)}</dt>
      <dd>${words}</dd>`;
  return html`<${Dialog} title="Keys" onClose=${close}>
    <div class="keys">
      ${Object.entries(KEYS).map(
        ([title, group]) => html`<section><h3>${title}</h3><dl>${group.map(line)}</dl></section>`,
      )}
    </div>
    <footer><${Button} shortcut="Esc" onClick=${close}>Close<//></footer>
  <//>`;
}
