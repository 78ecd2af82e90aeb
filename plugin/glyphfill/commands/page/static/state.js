// All that the page knows. Whoever changes it calls `update`, and the page is drawn again.

export const state = {
  rows: new Map(), // by character
  status: {},
  revision: 0,
  link: "open", // or "lost", or "ended"
  unsaved: 0, // verdicts that the server never answered
  pending: new Map(), // by character: the stage that a verdict on its way will give it
  verdicts: 0, // how many were given
  saving: 0, // and how many of them are not answered yet
  hasSaved: false,
  message: null,

  // What is listed. `listing` is made from these when it is null.
  view: { stage: "new", fault: "", search: "", sort: "doubt", grouped: false },
  held: new Map(), // judged glyphs keep their place, as these rows, until the view changes
  frequency: null,
  components: null,
  listing: null,

  cursor: 0, // an index of the listing's cells
  cursorChar: "",
  anchor: 0,
  atNewGroup: false,
  selection: new Set(),
  threshold: 0.9,
  tileSize: 104,

  large: false,
  points: false,
  parts: false,
  rings: true,
  position: null, // on the masters' slider; null is the default master
  ownText: "",
  showVariants: false,
  firstSeed: 0,
  dialog: null,
};

export const STAGES = {
  new: "To review",
  picked: "Picked",
  mend: "To mend",
  edited: "Edited",
  accepted: "Accepted",
  removed: "Removed",
  own: "Yours",
};

let redraw = () => {};

export function onUpdate(listener) {
  redraw = listener;
}

export function update(changes) {
  Object.assign(state, changes);
  redraw();
}

export function stageOf(char) {
  const coming = state.pending.get(char)?.stage;
  return coming ?? state.rows.get(char)?.stage;
}

export function setView(changes) {
  state.held.clear();
  state.selection.clear();
  const view = { ...state.view, ...changes };
  update({ view, listing: null, cursor: 0, anchor: 0, cursorChar: "" });
}

export function say(text, isProblem = false) {
  const message = { text, isProblem };
  update({ message });
  const expire = () => state.message === message && update({ message: null });
  setTimeout(expire, isProblem ? 12000 : 4000);
}
