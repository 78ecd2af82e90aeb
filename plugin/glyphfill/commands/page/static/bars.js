// Above the grid: progress, and what is listed.

import { faultName } from "./glyph.js";
import { showKeys, showWishes, switchTheme } from "./keys.js";
import { Button, html, number, useMemo } from "./lib.js";
import { listing } from "./listing.js";
import { end, family, report } from "./server.js";
import { STAGES, setView, stageOf, state, update } from "./state.js";
import { confident, judge } from "./verdicts.js";

const DONE = ["accepted", "edited", "picked", "mend", "removed"];
const SORTS = { doubt: "Most doubtful first", frequency: "Commonest first", code: "By code point" };

let counted = {};

/** Of the whole font, so it is counted again only when a row or a verdict has changed. */
export function tally() {
  const moment = `${state.revision} ${state.verdicts} ${state.saving}`;
  if (counted.moment === moment) return counted;
  const stages = Object.fromEntries(Object.keys(STAGES).map((stage) => [stage, 0]));
  const faults = new Set();
  for (const row of state.rows.values()) {
    stages[state.pending.size ? stageOf(row.char) : row.stage] += 1;
    for (const kind of row.faults) faults.add(kind);
  }
  return (counted = { moment, stages, faults, generated: state.rows.size - stages.own });
}

function Select({ label, value, options, onChange }) {
  const change = (event) => {
    onChange(event.target.value);
    // After a click, the keys are for the grid again. Someone who tabbed here stays.
    if (event.target.dataset.clicked) document.querySelector(".grid").focus();
  };
  return html`<select
    aria-label=${label}
    value=${value}
    onChange=${change}
    onPointerDown=${(event) => (event.currentTarget.dataset.clicked = "yes")}
    onBlur=${(event) => delete event.target.dataset.clicked}
  >
    ${Object.entries(options).map(([key, text]) => html`<option value=${key}>${text}</option>`)}
  </select>`;
}

function saveStatus() {
  const { status, saving, hasSaved, link } = state;
  if (link !== "open") return "";
  if (saving) return status.waiting ? "Waiting for another glyphfill command…" : "Saving…";
  const { stage, done, total } = status.daemon ?? {};
  if (stage === "scoring") return `Scoring older glyphs: ${number(done)} of ${number(total)}`;
  if (hasSaved) return status.inEditor ? "In the editor; save there" : "Saved";
  return status.unread ? `Reading: ${number(status.unread)} glyphs to go` : "";
}

export function Header({ counts: { stages, generated } }) {
  const { title, families = [] } = state.status;
  const share = (stage) => ({ width: `${(100 * stages[stage]) / (generated || 1)}%` });
  return html`<header class="top">
    <h1>${title}</h1>
    ${families.length > 1 &&
    html`<${Select}
      label="Family"
      value=${family}
      options=${families}
      onChange=${(chosen) => (location.search = `family=${chosen}`)}
    />`}
    <div class="progress" aria-hidden="true">
      ${DONE.map(
        (stage) =>
          html`<i class=${stage} style=${share(stage)} title=${`${STAGES[stage]}: ${stages[stage]}`} />`,
      )}
    </div>
    <span class="left"><b>${number(stages.new)}</b> left of ${number(generated)}</span>
    <span class="saved quiet" role="status">${saveStatus()}</span>
    <${Button} onClick=${showWishes}>Steering<//>
    <${Button} onClick=${switchTheme} aria-label="Light or dark">◐<//>
    <${Button} shortcut="?" onClick=${showKeys}>Keys<//>
    <${Button} disabled=${state.saving > 0 || state.link !== "open"} onClick=${() => end().catch(report)}>
      End review
    <//>
  </header>`;
}

export function Toolbar({ counts }) {
  const { stages, faults, generated } = counts;
  const { view } = state;
  const labels = Object.entries(STAGES).map(([key, text]) => [key, `${text} · ${number(stages[key])}`]);
  const kinds = [...new Set([...faults, view.fault])].filter((kind) => kind && kind !== "doubtful");
  const named = kinds.sort().map((kind) => [kind, `With ${faultName(kind)}`]);
  const above = useMemo(confident, [counts, listing(), state.threshold]);
  return html`<nav class="toolbar" aria-label="What is listed">
    <input
      type="search"
      aria-label="Search"
      placeholder="Character or component"
      value=${view.search}
      onInput=${(event) => setView({ search: event.target.value })}
    />
    <${Select}
      label="State"
      value=${view.stage}
      options=${{ ...Object.fromEntries(labels), all: `All generated · ${number(generated)}` }}
      onChange=${(stage) => setView({ stage })}
    />
    <${Select}
      label="Fault"
      value=${view.fault}
      options=${{ "": "Any or no fault", doubtful: "Doubtful", ...Object.fromEntries(named) }}
      onChange=${(fault) => setView({ fault })}
    />
    <${Select} label="Order" value=${view.sort} options=${SORTS} onChange=${(sort) => setView({ sort })} />
    <${Button} shortcut="G" pressed=${view.grouped} onClick=${() => setView({ grouped: !view.grouped })}>
      By component
    <//>
    <label class="threshold">
      <span class="quiet">Confidence from</span>
      <input
        type="number"
        min="0"
        max="1"
        step="0.05"
        defaultValue=${state.threshold}
        onInput=${(event) => update({ threshold: event.target.valueAsNumber })}
      />
    </label>
    <${Button} shortcut="H" disabled=${!above.length} onClick=${() => judge("accept", above)}>
      Accept ${number(above.length)}
    <//>
  </nav>`;
}
