// Draw one glyph. Outlines are in font units with y up, one path for each contour.

import { html } from "./lib.js";
import { state } from "./state.js";

const NUMBER = /-?[\d.]+(?:e[-+]?\d+)?/g;
const MARGIN = 0.08; // of the em, for strokes that swing out
const RING = 0.075;
const COLOURS = 6;

export const frame = () => state.status.frame ?? { em: 1000, descent: -120 };

/** The class that colours a source, by its place among the glyph's sources. */
export const colourOf = (sources, source) => `part${[...sources].indexOf(source) % COLOURS}`;

/** Between two masters. If they do not interpolate, the nearer one. */
export function between(first, second, share) {
  const kinds = (shape) => shape.contours.join("").replace(NUMBER, "");
  if (!share || kinds(first) !== kinds(second)) return share < 0.5 ? first : second;
  const mix = (a, b) => a + (b - a) * share;
  const contours = first.contours.map((contour, index) => {
    const others = second.contours[index].match(NUMBER).map(Number);
    return contour.replace(NUMBER, (value) => mix(Number(value), others.shift()).toFixed(1));
  });
  return { contours, advance: mix(first.advance, second.advance) };
}

function Points({ contours, radius }) {
  const marks = [];
  for (const contour of contours) {
    let last;
    for (const [, verb, numbers] of contour.matchAll(/([MLC])([^MLCZ]+)/g)) {
      const values = numbers.split(" ").map(Number);
      const [x, y] = values.slice(-2);
      if (verb === "C") {
        const [ax, ay, bx, by] = values;
        marks.unshift(html`<path class="handle" d=${`M${last} ${ax} ${ay}M${x} ${y} ${bx} ${by}`} />
          <circle class="off" cx=${ax} cy=${ay} r=${radius * 0.7} />
          <circle class="off" cx=${bx} cy=${by} r=${radius * 0.7} />`);
      }
      marks.push(html`<circle class="on" cx=${x} cy=${y} r=${radius} />`);
      last = `${x} ${y}`;
    }
  }
  return marks;
}

/** A piece's counters must be in one path with its outer contours. */
function Parts({ contours, pieces, sources }) {
  const owner = (_, index) => pieces.find((piece) => piece.contours.includes(index));
  return [...Map.groupBy(contours, owner)].map(
    ([piece, each]) =>
      html`<path class=${piece ? colourOf(sources, piece.source) : "unowned"} d=${each.join("")} />`,
  );
}

export function Glyph({ shape, box, points, pieces, sources, faults = [], label }) {
  const { em, descent } = frame();
  const side = em * (1 + 2 * MARGIN);
  const advance = shape?.advance ?? em;
  const left = advance ? (advance - side) / 2 : -0.75 * side; // a mark hangs left of its origin
  const contours = shape?.contours ?? [];
  const kind = shape?.standard ? "standard" : "";
  return html`<svg
    class=${`glyph ${kind} ${points ? "with-points" : ""}`}
    viewBox=${`${left} ${-(descent + em + MARGIN * em)} ${side} ${side}`}
    role="img"
    aria-label=${label}
    aria-hidden=${!label}
  >
    <g transform="scale(1 -1)">
      ${box && html`<rect class="box" y=${descent} width=${advance} height=${em} />`}
      <g class="ink">
        ${pieces?.length
          ? html`<${Parts} contours=${contours} pieces=${pieces} sources=${sources} />`
          : html`<path d=${contours.join("")} />`}
      </g>
      ${points && html`<${Points} contours=${contours} radius=${em / (state.large ? 230 : 170)} />`}
      ${faults.map(
        ({ kind, x, y }) =>
          html`<circle class="ring" cx=${x} cy=${y} r=${RING * em}>
            <title>${faultName(kind)}</title>
          </circle>`,
      )}
    </g>
  </svg>`;
}

export const faultName = (kind) => state.status.faults?.[kind] ?? kind;
