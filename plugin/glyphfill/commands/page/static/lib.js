// Preact and htm, and small helpers. Preact sets all text as text, never as markup.

export const { render } = preact;
export const { useEffect, useLayoutEffect, useMemo, useReducer, useRef, useState } = preactHooks;
export const html = htm.bind(preact.h);

export const number = (count) => count.toLocaleString("en");
export const glyphs = (count) => `${number(count)} glyph${count === 1 ? "" : "s"}`;
export const hex = (char) => char.codePointAt(0).toString(16).toUpperCase().padStart(4, "0");
export const some = (chars, most = 12) =>
  chars.slice(0, most).join("") + (chars.length > most ? "…" : "");

/** A component that is drawn again only when one of its props is another. */
export const memo = (draw) =>
  class extends preact.Component {
    shouldComponentUpdate = (next) => Object.keys(next).some((key) => next[key] !== this.props[key]);
    render = draw;
  };

/** A ref for an element, and that element's inner size. */
export function useSize() {
  const ref = useRef();
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width) setSize({ width: contentRect.width, height: contentRect.height });
    });
    observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  return [ref, size];
}

/** A button that shows its key. A click leaves the focus in the grid, so that keys go on working. */
export function Button({ shortcut, pressed, children, ...rest }) {
  return html`<button
    type="button"
    aria-pressed=${pressed}
    aria-keyshortcuts=${shortcut}
    onMouseDown=${(event) => event.preventDefault()}
    ...${rest}
  >
    ${children}${shortcut && html`<kbd aria-hidden="true">${shortcut}</kbd>`}
  </button>`;
}

export function Dialog({ title, onClose, children }) {
  const ref = useRef();
  useLayoutEffect(() => ref.current.showModal(), []);
  return html`<dialog ref=${ref} onClose=${onClose} aria-label=${title}>
    <h2>${title}</h2>
    ${children}
  </dialog>`;
}

/** Groups what was left alone by its reason. */
export function reasons(skipped) {
  const byReason = Map.groupBy(skipped, (each) => each.reason);
  return [...byReason].map(([reason, each]) => `${some(each.map((e) => e.char))}: ${reason}.`);
}
