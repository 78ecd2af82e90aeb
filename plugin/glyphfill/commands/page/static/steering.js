// Prefer and avoid: what would change is shown first, and nothing changes until it is confirmed.

import { Glyph } from "./glyph.js";
import { Button, Dialog, glyphs, html, reasons, useEffect, useRef } from "./lib.js";
import { shapeOf } from "./outlines.js";
import { call } from "./server.js";
import { state, update } from "./state.js";
import { daemonProgress } from "./variants.js";
import { steer } from "./verdicts.js";

const close = () => update({ dialog: null });

export async function propose(kind, wish) {
  const what = kind === "prefer" ? `${wish.component} from ${wish.source}` : wish.chars;
  const verbs = { prefer: ["Prefer", "Stop preferring"], avoid: ["Avoid", "Stop avoiding"] };
  const dialog = { View: Proposal, title: `${verbs[kind][Number(wish.clear)]} ${what}` };
  update({ dialog });
  try {
    dialog.proposal = await call(kind, wish);
  } catch (error) {
    dialog.error = error.message || "glyphfill has stopped.";
  }
  update();
}

function Proposal({ title, proposal, error }) {
  const confirm = useRef();
  useEffect(() => confirm.current?.focus(), [proposal]);
  const apply = () => {
    close();
    steer(proposal);
  };
  const pair = ({ char, masters }) =>
    html`<figure data-char=${char}>
      <${Glyph} shape=${shapeOf(char)} label=${`${char} now`} />
      <span class="quiet" aria-hidden="true">→</span>
      <${Glyph} shape=${masters[0]} label=${`${char} after`} />
    </figure>`;
  return html`<${Dialog} title=${title} onClose=${close}>
    ${error && html`<p class="problem" role="alert">${error}</p>`}
    ${!error && !proposal && html`<p class="quiet">${daemonProgress()}</p>`}
    ${proposal &&
    html`<p>
        ${proposal.count
          ? `${glyphs(proposal.count)} would change.`
          : "No generated glyph would change now. Later fills will follow it."}
        ${proposal.count > proposal.glyphs.length && ` The first ${proposal.glyphs.length} are shown.`}
      </p>
      <div class="pairs">${proposal.glyphs.map(pair)}</div>
      ${reasons(proposal.skipped).map((text) => html`<p class="quiet">Left alone: ${text}</p>`)}`}
    <footer>
      <${Button} shortcut="Esc" onClick=${close}>Cancel<//>
      ${proposal &&
      html`<button class="main" ref=${confirm} onClick=${apply}>
        ${proposal.count ? `Redraw ${glyphs(proposal.count)}` : "Confirm"}
      </button>`}
    </footer>
  <//>`;
}

export function Wishes() {
  const { preferred = [], avoided = "" } = state.status;
  const item = (char, text, clear) =>
    html`<li>
      <${Glyph} shape=${shapeOf(char)} /><span>${text}</span>
      <${Button} onClick=${clear}>Clear<//>
    </li>`;
  return html`<${Dialog} title="Steering" onClose=${close}>
    <p class="quiet">To prefer a component or avoid a glyph, go to that glyph of yours in the grid.</p>
    <ul class="wishes">
      ${preferred.map(([component, source]) =>
        item(source, `Prefer ${component} from ${source}`, () =>
          propose("prefer", { component, source, clear: true }),
        ),
      )}
      ${[...avoided].map((char) =>
        item(char, `Avoid ${char}`, () => propose("avoid", { chars: char, clear: true })),
      )}
    </ul>
    <footer><${Button} shortcut="Esc" onClick=${close}>Close<//></footer>
  <//>`;
}
