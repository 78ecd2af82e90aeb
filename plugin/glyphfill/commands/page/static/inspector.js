// One glyph, large: its points, faults, parts and masters, and the verdicts.

import { Glyph, between, colourOf, faultName } from "./glyph.js";
import { Button, glyphs, hex, html } from "./lib.js";
import { current } from "./listing.js";
import { detailOf, shapeOf } from "./outlines.js";
import { STAGES, setView, stageOf, state, update } from "./state.js";
import { propose } from "./steering.js";
import { Text } from "./text.js";
import { allows, judge, targets, undo } from "./verdicts.js";

/** The slider's place, from 0 at the lightest master. */
const positionIn = (order) => Math.min(state.position ?? order.indexOf(0), order.length - 1);

/** The master that is nearest to the slider. */
export function shownMaster() {
  const order = current() && detailOf(current().char)?.order;
  return order ? order[Math.round(positionIn(order))] : 0;
}

export function stepMaster(step) {
  const order = current() && detailOf(current().char)?.order;
  if (!order) return;
  const position = Math.round(positionIn(order)) + step;
  update({ position: Math.max(0, Math.min(position, order.length - 1)) });
}

function shapeAtSlider({ masters, order }) {
  const position = positionIn(order);
  const [first, second] = [Math.floor, Math.ceil].map((round) => masters[order[round(position)]]);
  return first && between(first, second, position % 1);
}

function Masters({ detail: { masters, order, faults } }) {
  const names = state.status.masters.map((name) => name.replace(/\.ufo$/i, ""));
  const position = positionIn(order);
  return html`<section class="masters" aria-label="Masters">
    <div>
      ${order.map(
        (master, place) =>
          html`<${Button} pressed=${place === position} onClick=${() => update({ position: place })}>
            <${Glyph} shape=${masters[master]} faults=${faults.filter((f) => f.master === master)} />
            <span title=${names[master]}>${names[master]}</span>
          <//>`,
      )}
    </div>
    <input
      type="range"
      aria-label="Between the masters"
      max=${order.length - 1}
      step="0.05"
      value=${position}
      onInput=${(event) => update({ position: Number(event.target.value) })}
    />
  </section>`;
}

function Sources({ detail: { sources, pieces, masters } }) {
  const hasOthers = pieces.flatMap((piece) => piece.contours).length < masters[0]?.contours.length;
  const gave = (source) =>
    pieces.map((piece) => (piece.source === source && piece.component) || "").join("");
  const figures = [...sources].map(
    (source) =>
      html`<figure class=${state.parts && pieces.length ? colourOf(sources, source) : ""}>
        <${Button}
          title=${`Show ${source}, to prefer or avoid it`}
          onClick=${() => setView({ search: source })}
        >
          <${Glyph} shape=${shapeOf(source, shownMaster())} label=${source} />
        <//>
        <figcaption>${gave(source) || "strokes"}</figcaption>
      </figure>`,
  );
  const isColoured = state.parts && pieces.length > 0;
  return [figures, isColoured && hasOthers && html`<p class="quiet">Grey is from none of yours.</p>`];
}

function Steer({ char, components }) {
  const { preferred = [], avoided = "" } = state.status;
  const isAvoided = [...avoided].includes(char);
  const prefer = (component) => {
    const clear = preferred.some((each) => each[0] === component && each[1] === char);
    const ask = () => propose("prefer", { component, source: char, clear });
    return html`<${Button} pressed=${clear} onClick=${ask}>Prefer its ${component}<//>`;
  };
  return html`<section class="steer" aria-label="Steering">
    ${!isAvoided && [...components].map(prefer)}
    <${Button} pressed=${isAvoided} onClick=${() => propose("avoid", { chars: char, clear: isAvoided })}>
      Avoid this glyph
    <//>
  </section>`;
}

function Verdicts() {
  const chars = targets();
  const button = (verdict, shortcut, label) =>
    html`<${Button}
      class=${verdict}
      shortcut=${shortcut}
      disabled=${state.link !== "open" || !chars.some((char) => allows(verdict, char))}
      onClick=${() => judge(verdict)}
      >${label}<//
    >`;
  return html`<footer class="verdicts">
    ${state.selection.size > 0 &&
    html`<p>${glyphs(chars.length)} selected. <span class="quiet">Esc clears the selection.</span></p>`}
    ${button("accept", "A", "Accept")} ${button("redraw", "R", "Redraw")}
    <${Button}
      shortcut="V"
      pressed=${state.showVariants}
      onClick=${() => update({ showVariants: !state.showVariants })}
      >Variants<//
    >
    ${button("mend", "M", "I will mend it")} ${button("remove", "X", "Remove")}
    <${Button} shortcut="Z" disabled=${!state.status.undo} onClick=${undo}>Undo<//>
  </footer>`;
}

function Toggle({ name, shortcut, children }) {
  const flip = () => update({ [name]: !state[name] });
  return html`<${Button} shortcut=${shortcut} pressed=${state[name]} onClick=${flip}>${children}<//>`;
}

function Inspected({ char }) {
  const [row, stage, detail] = [state.rows.get(char), stageOf(char), detailOf(char)];
  const master = shownMaster();
  const faults = state.rings ? detail?.faults.filter((fault) => fault.master === master) : [];
  return html`<header>
      <h2>${char}</h2>
      <span class="quiet name">U+${hex(char)} · ${row.name}</span>
      <span class=${`stage ${stage}`}>${STAGES[stage]}</span>
    </header>
    <div class="pair">
      <div class="large">
        <${Glyph}
          box
          label=${char}
          shape=${(detail && shapeAtSlider(detail)) ?? shapeOf(char)}
          points=${state.points}
          pieces=${state.parts && detail?.pieces}
          sources=${detail?.sources}
          faults=${faults}
        />
      </div>
      <figure class="form">
        <${Glyph} shape=${detail?.standard} label="The standard form" />
        <figcaption>standard form</figcaption>
      </figure>
    </div>
    <div class="about">
      <div class="toggles">
        <${Toggle} name="points" shortcut="P">Points<//>
        <${Toggle} name="parts" shortcut="C">Parts<//>
        <${Toggle} name="rings" shortcut="F">Faults<//>
        <${Toggle} name="large" shortcut="Enter">Large<//>
      </div>
      ${row.confidence !== null &&
      html`<p class="judged">
        <span class=${row.doubtful ? "doubt" : ""}>Confidence ${row.confidence.toFixed(2)}</span>
        <span class="quiet">${row.faults.map(faultName).join("; ")}</span>
      </p>`}
      ${detail?.masters.length > 1 && html`<${Masters} detail=${detail} />`}
      ${row.confidence !== null &&
      html`<section class="sources" aria-label="Your glyphs that it came from">
        ${detail && html`<${Sources} detail=${detail} />`}
      </section>`}
      ${detail &&
      ["own", "accepted", "edited"].includes(stage) &&
      html`<${Steer} char=${char} components=${detail.components} />`}
      <${Text} char=${char} sentence=${detail?.sentence ?? char} master=${master} />
    </div>`;
}

export function Inspector() {
  const char = current()?.char;
  return html`<aside class="inspector" aria-label="The glyph">
    <div class="inspected">${char && html`<${Inspected} char=${char} />`}</div>
    <${Verdicts} />
  </aside>`;
}
