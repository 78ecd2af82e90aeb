// A glyph in real text, at several sizes.

import { frame } from "./glyph.js";
import { html, useSize } from "./lib.js";
import { shapeOf } from "./outlines.js";
import { state, update } from "./state.js";

const SIZES_PX = [44, 26, 17, 12];
const LARGEST_PX = 80;
const LONGEST = 80;

/** As much of the text around the character as fits. */
function Line({ chars, char, master, size, width }) {
  const { em, descent } = frame();
  const room = (width / size) * em;
  const shapes = chars.map((each) => shapeOf(each, master));
  const advances = shapes.map((shape, i) => (chars[i] === " " ? em / 3 : (shape?.advance ?? em)));
  const ends = [];
  advances.forEach((advance, i) => ends.push((ends[i - 1] ?? 0) + advance));
  const wanted = Math.min((ends[chars.indexOf(char)] ?? 0) - room / 2, ends.at(-1) - room);
  const first = Math.max(ends.findIndex((end, i) => end - advances[i] >= wanted), 0);
  const start = ends[first] - advances[first];
  const paths = shapes.map(
    (shape, i) =>
      shape &&
      i >= first &&
      ends[i] - start <= room &&
      html`<path
        class=${shape.standard ? "standard" : ""}
        transform=${`translate(${ends[i] - advances[i] - start}) scale(1 -1)`}
        d=${shape.contours.join("")}
      />`,
  );
  const viewBox = `0 ${-(descent + em)} ${room} ${em}`;
  return html`<svg width=${width} height=${size} viewBox=${viewBox} aria-hidden="true">${paths}</svg>`;
}

export function Text({ char, sentence, master }) {
  const [ref, { width }] = useSize();
  const text = state.ownText.replaceAll("*", char) || sentence;
  const chars = [...text.toWellFormed()].slice(0, LONGEST);
  const sizes = state.large && !state.showVariants ? [LARGEST_PX, ...SIZES_PX] : SIZES_PX;
  return html`<section class="text" ref=${ref} aria-label="In text" data-text=${text}>
    ${width > 0 && sizes.map((size) => html`<${Line} ...${{ chars, char, master, size, width }} />`)}
    <input
      type="text"
      aria-label="Your own text"
      placeholder="Your own text, with * for this glyph"
      value=${state.ownText}
      onInput=${(event) => update({ ownText: event.target.value })}
    />
  </section>`;
}
