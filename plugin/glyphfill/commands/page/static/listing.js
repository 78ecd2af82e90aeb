// Which glyphs the grid shows, in what order, and under which components.

import { call, report } from "./server.js";
import { state, update } from "./state.js";

const OWN_IN_GROUP = 4;
const OWN_IN_SEARCH = 24;
const asked = {};

/** Frequencies and components are fetched when a view first needs them. */
function need(name, version, convert) {
  if (asked[name] === version) return;
  asked[name] = version;
  call(name).then((found) => update({ [name]: convert(found), listing: null }), report);
}

const byCode = (a, b) => a.char.codePointAt(0) - b.char.codePointAt(0);
const rank = (row) => state.frequency?.get(row.char) ?? 1e6;
const ORDERS = {
  doubt: (a, b) => (a.confidence ?? 2) - (b.confidence ?? 2) || byCode(a, b),
  frequency: (a, b) => rank(a) - rank(b) || byCode(a, b),
  code: byCode,
};

const componentsOf = (char) => state.components?.get(char) ?? [];
const halvesOf = (char) => componentsOf(char).slice(0, 2);

function passes(row) {
  const { stage, fault } = state.view;
  if (stage === "all" ? row.stage === "own" : row.stage !== stage) return false;
  return !fault || (fault === "doubtful" ? row.doubtful : row.faults.includes(fault));
}

/** By component: the designer's glyphs, first those in which it is a main part. */
function ownByComponent(rows) {
  const found = new Map();
  const own = rows.filter((row) => row.stage === "own").sort(ORDERS.frequency);
  const deeper = (char) => componentsOf(char).slice(2);
  for (const names of [(char) => [char], halvesOf, deeper]) {
    for (const row of own) {
      for (const name of names(row.char)) {
        if (!found.has(name)) found.set(name, []);
        found.get(name).push(row);
      }
    }
  }
  return found;
}

function section(component, own, rows, mostOwn) {
  const first = state.view.stage === "own" ? [] : (own.get(component) ?? []).slice(0, mostOwn);
  return { component, hasHeading: true, rows: [...new Set([...first, ...rows])] };
}

/** Each glyph goes under whichever of its halves more glyphs have. */
function grouped(all, listed) {
  const uses = new Map();
  const counted = state.view.stage === "own" ? listed : all.filter((row) => row.stage !== "own");
  for (const name of counted.flatMap((row) => [row.char, ...halvesOf(row.char)])) {
    uses.set(name, (uses.get(name) ?? 0) + 1);
  }
  const groups = Map.groupBy(listed, ({ char }) => {
    const [best] = [...halvesOf(char), char].sort((a, b) => uses.get(b) - uses.get(a));
    return uses.get(best) > 1 ? best : "";
  });
  const own = ownByComponent(all);
  return [...groups]
    .sort(([a, first], [b, second]) => !a - !b || second.length - first.length)
    .map(([component, rows]) => section(component, own, rows, OWN_IN_GROUP));
}

/** One character finds its glyph and all that have it as a component. More find just theirs. */
function searched(all, search) {
  const code = search.match(/^(?:u\+?|uni|0x)?([0-9a-f]{4,5})$/i);
  const chars = code ? [String.fromCodePoint(parseInt(code[1], 16))] : [...new Set(search)];
  if (!code && /^[\x20-\x7e]+$/.test(search)) {
    const named = (row) => row.name.toLowerCase().includes(search.toLowerCase());
    return [{ rows: all.filter(named).sort(ORDERS[state.view.sort]) }];
  }
  const exact = chars.map((char) => state.rows.get(char)).filter(Boolean);
  if (chars.length > 1) return [{ rows: exact }];
  const having = all.filter((row) => passes(row) && componentsOf(row.char).includes(chars[0]));
  having.sort(ORDERS[state.view.sort]);
  return [section(chars[0], ownByComponent(all), [...exact, ...having], OWN_IN_SEARCH)];
}

function sectionsOf(view) {
  const all = [...state.rows.values()].map((row) => state.held.get(row.char) ?? row);
  if (view.search.trim()) return searched(all, view.search.trim());
  const listed = all.filter(passes).sort(ORDERS[view.sort]);
  return view.grouped ? grouped(all, listed) : [{ rows: listed }];
}

/** Its sections, and all their cells in order. The cursor stays on its glyph. */
export function listing() {
  const { view } = state;
  const byComponent = view.grouped || view.search;
  if (byComponent || view.sort === "frequency") {
    need("frequency", 1, (text) => new Map([...text].map((char, place) => [char, place])));
  }
  if (byComponent) {
    const split = ([char, names]) => [char, [...names]];
    need("components", state.status.surveys ?? 0, (all) => new Map(Object.entries(all).map(split)));
  }
  if (!state.listing) {
    const sections = sectionsOf(view).filter((each) => each.rows.length);
    const cells = [];
    for (const each of sections) {
      each.start = cells.length;
      for (const row of each.rows) cells.push({ char: row.char, section: each });
    }
    state.listing = { sections, cells };
    if (cells[state.cursor]?.char !== state.cursorChar) {
      const found = cells.findIndex((cell) => cell.char === state.cursorChar);
      state.cursor = found < 0 ? Math.max(Math.min(state.cursor, cells.length - 1), 0) : found;
    }
  }
  return state.listing;
}

export const current = () => listing().cells[state.cursor];

/** With `extend`, all from the anchor to there is selected. */
export function moveTo(index, extend = false) {
  const { cells } = listing();
  if (!cells.length) return;
  const cursor = Math.max(0, Math.min(index, cells.length - 1));
  if (extend) {
    const [first, last] = [state.anchor, cursor].sort((a, b) => a - b);
    state.selection = new Set(cells.slice(first, last + 1).map((cell) => cell.char));
  }
  const anchor = extend ? state.anchor : cursor;
  update({ cursor, anchor, cursorChar: cells[cursor].char, firstSeed: 0 });
}

export function toggleSelected() {
  const char = current()?.char;
  if (char && !state.selection.delete(char)) state.selection.add(char);
  update();
}

export function select(rows) {
  const generated = rows.filter(({ char }) => state.rows.get(char).stage !== "own");
  update({ selection: new Set(generated.map((row) => row.char)) });
}
