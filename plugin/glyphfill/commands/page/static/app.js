// The review page.

import { Header, Toolbar, tally } from "./bars.js";
import { Grid } from "./grid.js";
import { Inspector } from "./inspector.js";
import { onKey } from "./keys.js";
import { html, render, useEffect, useLayoutEffect, useReducer } from "./lib.js";
import { beginFrame, fetchWanted } from "./outlines.js";
import { call, follow, report } from "./server.js";
import { onUpdate, state } from "./state.js";
import { Variants } from "./variants.js";

function trouble() {
  const { link, unsaved, status } = state;
  const again = status.inEditor ? "choose Review… in the editor" : "run “glyphfill review” again";
  const kept = status.inEditor ? "in the editor's font" : "in the font";
  if (link === "ended") return `The review has ended. Your verdicts are ${kept}. To go on, ${again}.`;
  if (link === "lost") {
    const lost = unsaved ? `The last ${unsaved > 1 ? `${unsaved} verdicts` : "verdict"} may not be. ` : "";
    return `glyphfill has stopped. All that was shown as saved is ${kept}. ${lost}To go on, ${again}.`;
  }
  return status.problem;
}

function App() {
  const [, redraw] = useReducer((count) => count + 1, 0);
  onUpdate(redraw);
  beginFrame();
  useLayoutEffect(() => {
    document.title = `${state.status.title ?? "Font"}: review`;
    fetchWanted();
  });
  const { dialog, message } = state;
  const counts = tally();
  const needsScores = Boolean(state.status.surveys) && counts.faults.has("unscored");
  useEffect(() => void (needsScores && call("score").catch(report)), [needsScores]);
  return html`<${Header} counts=${counts} />
    ${trouble() && html`<p class=${`banner ${state.link}`} role="alert">${trouble()}</p>`}
    <${Toolbar} counts=${counts} />
    <main class=${state.large ? "one" : "many"}>
      <${Grid} />
      <${Inspector} />
      ${state.showVariants && html`<${Variants} />`}
    </main>
    <div class="messages" aria-live="polite">
      ${message && html`<p class=${message.isProblem ? "problem" : ""}>${message.text}</p>`}
    </div>
    ${dialog && html`<${dialog.View} key=${dialog.title} ...${dialog} />`}`;
}

render(html`<${App} />`, document.body);
addEventListener("keydown", onKey);
addEventListener("focus", () => state.link === "open" && call("look").catch(report));
addEventListener("beforeunload", (event) => state.saving && event.preventDefault());
follow();
