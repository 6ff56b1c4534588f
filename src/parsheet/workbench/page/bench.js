// One game on the bench: its text and grids on one side, and all that follows from them on the other.
import { bankrollView } from "./bankroll.js";
import { briefView } from "./brief.js";
import { controls } from "./controls.js";
import { fill, h, sentence, toast } from "./dom.js";
import { parSheet, upload } from "./downloads.js";
import { Draft } from "./draft.js";
import { editor } from "./editor.js";
import { figuresView } from "./figures.js";
import { gridsView } from "./grids.js";
import { drops, importButton } from "./importing.js";
import { showProgress } from "./job.js";
import { takeLog } from "./logs.js";
import { notices } from "./notices.js";
import { Odds } from "./odds.js";
import { change, figure } from "./parts.js";
import { playView } from "./play.js";
import { followDisk, reload, save } from "./saving.js";
import { simulateView } from "./simulate.js";
import { tabs } from "./tabs.js";
import { tuneView } from "./tune.js";

function header(draft, odds) {
  const [name, state] = [h("h1", draft.game), h("span.state")];
  const revert = h("button.quiet", {
    onclick() {
      const done = () => toast("Back to the saved version. Undo in the editor brings your edits back.");
      if (draft.onDisk) reload(draft).then(done, (error) => toast(error.message));
      else if (confirm("Discard this game? It was never saved.")) draft.discard();
    },
  });
  const saver = h("button.primary", { onclick: () => save(draft), "aria-keyshortcuts": "Control+S" });
  fill(document.querySelector("#heading"), name, state);
  const sheet = h("button", { onclick: () => parSheet(draft) }, "PAR sheet");
  const uploader = h("button", { onclick: () => upload(draft), title: "The files that Stake Engine takes" }, "Upload");
  fill(document.querySelector("#actions"), revert, importButton(), sheet, uploader, saver);
  const show = () => {
    if (odds.current?.outline) name.textContent = odds.current.outline.name || draft.game;
    document.title = `${draft.unsaved ? "• " : ""}${name.textContent} · parsheet`;
    fill(state, draft.builtIn ? "built in" : draft.game, draft.unsaved && h("span.badge.simulated", "unsaved"));
    revert.hidden = !draft.unsaved;
    revert.textContent = draft.onDisk ? "Revert" : "Discard";
    saver.textContent = draft.builtIn ? "Save a copy" : "Save";
    saver.classList.toggle("primary", draft.unsaved);
  };
  odds.addEventListener("update", show);
  draft.addEventListener("kept", show);
}

/** The error and the warnings, below the editor and at their lines in it. An error waits until the typing stops. */
function problems(draft, odds, text, goTo) {
  const element = h("div", { "aria-live": "polite" });
  let shown;
  let typing;
  draft.addEventListener("change", ({ detail }) => {
    clearTimeout(typing);
    const stopped = () => {
      typing = false;
      show();
    };
    typing = detail.typed && setTimeout(stopped, 500);
  });
  odds.addEventListener("update", show);

  function show() {
    const { error, warnings, loaded } = odds.current ?? {};
    if (error ? typing : !loaded) return;
    const found = [
      ...(error ? [{ ...error, severity: "error" }] : []),
      ...warnings.map((e) => ({ ...e, severity: "warning" })),
    ];
    if (JSON.stringify(found) === shown) return;
    shown = JSON.stringify(found);
    text.mark(found);
    const row = ({ line, cause, severity, limit }) => {
      const place = line && h("button.link", { onclick: () => goTo(line) }, `Line ${line}`);
      const retry = limit && h("button.link", { onclick: () => odds.restart() }, "Try again");
      return h("p", { class: severity === "error" ? "fault" : "caution" }, place, h("span", sentence(cause)), retry);
    };
    fill(element, found.map(row));
  }

  return h("div.problems", notices(draft), element);
}

/** At phone width one side shows at a time, and this bar keeps the chief figure in view. */
function switcher(bench, odds) {
  const chief = h("span.chief");
  const buttons = { source: h("button", "Edit"), results: h("button", "Results") };
  const choose = (side) => {
    bench.dataset.side = side;
    for (const [name, button] of Object.entries(buttons)) button.ariaPressed = name === side;
  };
  for (const [name, button] of Object.entries(buttons)) button.onclick = () => choose(name);
  choose("results");
  odds.addEventListener("update", () => {
    const [now, was] = [odds.current, odds.saved].map((each) => each?.figures?.chief.cell);
    chief.classList.toggle("stale", !now);
    if (now) fill(chief, h("b", figure(now)), change(now, was));
  });
  return { element: h("div.switcher", buttons.source, chief, buttons.results), choose };
}

export async function showBench(main, game) {
  const draft = await Draft.open(game);
  const odds = new Odds(draft);
  const text = editor(draft);
  const source = tabs("The game", {
    File: text,
    Pays: gridsView(draft, (key) => key !== "reels", text),
    Reels: gridsView(draft, (key) => key === "reels", text),
    Brief: briefView(draft, odds),
  });
  const results = tabs("What follows", {
    Figures: figuresView(draft, odds),
    Play: playView(draft, odds),
    Simulate: simulateView(draft, odds),
    Bankroll: bankrollView(draft),
    Tune: tuneView(draft),
  });
  const bench = h("div.bench");
  const sides = switcher(bench, odds);
  const goTo = (line) => {
    sides.choose("source");
    source.choose("File");
    text.goTo(line);
  };
  const bar = h("progress.thin", { "aria-label": "Analysis" });
  const working = () => {
    bar.hidden = Boolean(odds.current?.done);
    showProgress(bar, odds.current?.progress);
  };
  for (const name of ["update", "progress"]) odds.addEventListener(name, working);
  const offer = (slots) => ["Pays", "Reels"].forEach((name) => source.offer(name, slots));
  odds.addEventListener("update", () => odds.current?.outline && offer(odds.current.outline.slots));
  offer(false);
  header(draft, odds);
  source.element.classList.add("source");
  results.element.classList.add("results");
  results.element.firstChild.after(bar, controls(draft, odds));
  fill(bench, source.element, problems(draft, odds, text, goTo), results.element, sides.element);
  fill(main, bench);
  odds.dispatchEvent(new Event("update"));

  const catchUp = () => Promise.all([followDisk(draft), draft.edits.settle()]).then(() => odds.recheck());
  drops.take = (files) => takeLog(draft, files);
  followDisk(draft);
  draft.edits.settle();
  addEventListener("focus", catchUp);
  addEventListener("pageshow", ({ persisted }) => persisted && catchUp());
  addEventListener("keydown", (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey) || event.altKey) return;
    event.preventDefault();
    if (!document.querySelector("dialog")) save(draft);
  });
}
