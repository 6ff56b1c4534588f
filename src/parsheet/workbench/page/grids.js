// The pay tables and the strips of the draft's slots. The server reads them from the text, and writes changes back.
import { fill, h, sentence, toast } from "./dom.js";
import { grid } from "./grid.js";
import { fault } from "./job.js";
import { offerPaste } from "./pasting.js";
import { answer } from "./server.js";

/** The grids whose key `fits`. `undo` and `redo` are the editor's. */
export function gridsView(draft, fits, { undo, redo }) {
  const [trouble, tables, where] = [h("div"), h("div.flow"), h("p.note")];
  const hint = "Type in a cell, or paste from a spreadsheet. You see how a paste was read before it is applied.";
  const element = h("div.padded.grids", trouble, tables, h("p.note", hint), where);
  const { edits } = draft;
  const idOf = ({ slot, key }) => JSON.stringify([draft.variant, slot, key]);
  const views = new Map();
  let [reading, saved, afresh] = [null, {}, false];

  async function resize(slot, by) {
    if ((await edits.settle()).length) return toast("First put right or discard the change that is not in the file.");
    const request = draft.request({ slot, by });
    const { text, error } = await answer("reels", request);
    if (error) return toast(error.cause);
    if (request.text !== draft.text) return;
    draft.change({ text });
    toast(by > 0 ? "The new reel is a copy of the last, and each payline goes on along its last row." : "Removed.");
  }

  function viewOf({ slot, key, title }) {
    const [id, label] = [idOf({ slot, key }), `${title} of ${slot}`];
    const view = { heading: h("h3"), note: h("p.note"), cautions: h("div") };
    view.grid = grid(label, {
      typed: (rows) => edits.hold(id, label, "edit", { slot, key, rows: structuredClone(rows) }),
      entered: () => edits.settle(),
      pasted: (cells, focus) => offerPaste(draft, { slot, key, cells, focus }),
      undone: async () => ((await edits.settle()).length && id in edits.pending ? edits.discard(id) : undo()),
      redone: redo,
    });
    const more = h("button", { onclick: () => resize(slot, 1) }, "Add a reel");
    const fewer = h("button.quiet", { onclick: () => resize(slot, -1) }, "Remove the last reel");
    view.buttons = h("div.buttons", key === "reels" && [more, fewer]);
    view.element = h("section", view.heading, view.note, view.cautions, view.buttons, view.grid.element);
    return view;
  }

  function updated(plan, was) {
    const id = idOf(plan);
    const view = views.get(id) ?? views.set(id, viewOf(plan)).get(id);
    fill(view.heading, plan.title, h("small", plan.slot));
    fill(view.note, plan.note);
    fill(
      view.cautions,
      plan.cautions.map((each) => h("p.caution", sentence(each))),
    );
    view.grid.element.hidden = view.buttons.hidden = !plan.rows;
    const old = was.grids?.find((other) => idOf(other) === id && other.title === plan.title);
    const held = edits.pending[id]?.request.rows;
    const [rows, base] = [plan.rows, edits.bases.get(id)].map((each) => JSON.stringify(each));
    const hasMoved = plan.stops && rows !== view.rows; // An emptied stop closes up.
    if (plan.rows) view.grid.set(plan, old, held, !afresh && (held || (rows === base && !hasMoved)));
    view.rows = rows;
    edits.bases.set(id, plan.rows);
    return view.element;
  }

  async function refresh() {
    if (!element.checkVisibility()) return;
    reading?.abort();
    const { signal } = (reading = new AbortController());
    const before = draft.request({ text: draft.saved, params: {}, play: null });
    if (saved.key !== JSON.stringify(before)) saved = { key: JSON.stringify(before), answer: answer("grids", before) };
    const [now, was] = [await answer("grids", draft.request(), signal), await saved.answer];
    if (signal.aborted) return;
    if (was.error?.limit) saved = {};
    const again = now.error?.limit && h("button.link", { onclick: refresh }, "Try again");
    fill(trouble, now.error && fault(now.error), again);
    tables.classList.toggle("stale", (tables.inert = Boolean(now.error) && !now.error.limit));
    if (!now.grids) return;
    const shown = now.grids.filter((each) => fits(each.key)).map((each) => updated(each, was));
    afresh = false;
    if (shown.length !== tables.children.length || shown.some((each, at) => each !== tables.children[at]))
      fill(tables, shown);
    fill(where, now.variant !== null && `Changes go into the variant ${now.variant}.`);
  }

  draft.addEventListener("change", () => {
    tables.inert = !element.checkVisibility();
    refresh();
  });
  draft.addEventListener("replaced", () => {
    afresh = true;
    refresh();
  });
  draft.addEventListener("saved", refresh);
  return { element, shown: refresh };
}
