// Tuning: the least change to the draft that meets some targets.
import { cautions, field, fill, h, select } from "./dom.js";
import { job } from "./job.js";
import { part } from "./parts.js";

const MOVES = [
  ["", "the usual"],
  ["reels", "symbols on the reels"],
  ["weights", "stop weights"],
  "pays",
  "chances",
  "price",
];

/** A number as people type it, with a point or a comma. */
function number(typed, name) {
  if (!/^(\d+[.,]?\d*|[.,]\d+)\s*%?$/.test(typed))
    throw new Error(`${name} needs a number such as 94.5, not “${typed}”.`);
  return typed.replace(",", ".").replace(/\s/g, "");
}

/** In per cent. A bare number under `least` is no likely percentage, and so is a share: 0.94 is 94%. */
function percentage(typed, name, least) {
  const plain = number(typed, name);
  return plain.endsWith("%") || Number(plain) < least ? plain : `${plain}%`;
}

function returns(typed) {
  if (/^\d+,\d\d+\s*%?$/.test(typed) && !typed.startsWith("0")) {
    const [one, two] = [".", "; "].map((mark) => typed.replace(",", mark));
    throw new Error(`“${typed}” could be one return or two. Write ${one}, or ${two}.`);
  }
  const isList = /%,|\..*,|,.*\.|,.*,/.test(typed) && !/;|,\s/.test(typed);
  const each = typed.split(isList ? "," : /;|,\s|\s+(?!%)/).map((piece) => piece.trim());
  return each.filter(Boolean).map((piece) => percentage(piece, "Return", 2));
}

const range = (typed, read) =>
  typed
    .split(/\.\.|–|-|\bto\b/)
    .map((end) => end.trim() && read(end.trim()))
    .join("..");

/** A job that tunes, and offers the new text. `plan` has its `verb`, `about`, `fields` and `request`. */
export function tuning(draft, plan) {
  const placed = h("p.empty");
  const tell = () => {
    const state = draft.unsaved ? "not saved yet. Undo there takes it back" : "and saved";
    placed.textContent = `The tuned game is in the editor, ${state}.`;
  };
  const listener =
    (results) =>
    ({ met, text, variant, parts, warnings }) => {
      const take = () => {
        draft.change({ text, variant, params: {} });
        made.replace(placed);
        made.element.querySelector("form .primary").focus();
      };
      const verdict = met
        ? h("p.verdict.agrees", "Every target is met, as a fresh analysis of the new text shows.")
        : h("p.fault", "The targets were not met. Widen a range, keep fewer symbols, or let something else move.");
      fill(
        results,
        verdict,
        met && h("div.buttons", h("button.primary", { onclick: take }, "Put it in the editor")),
        cautions(warnings),
        parts.map((each, at) => part(each, undefined, at % 2 === 0 || each.rows.length < 20)),
      );
    };
  const made = job(draft, { task: "tune", listener, ...plan });
  draft.addEventListener("kept", tell);
  draft.addEventListener("change", () => placed.remove());
  return made;
}

export function tuneView(draft) {
  const input = (size, attributes) => h("input", { size, ...attributes });
  const asked = {
    rtp: field("Return, %", input(8, { placeholder: "such as 94", title: "Several, as in 92; 94, make variants" })),
    tolerance: field("Within, %", input(6, { placeholder: "0.005", title: "If the return is simulated, 0.2" })),
    hitRate: field("Hit rate, %", input(8, { placeholder: "33..35" })),
    sd: field("SD", input(6, { placeholder: "3..5" })),
    move: field("What may move", select(MOVES)),
    keep: field("Symbols to keep", input(16, { placeholder: "Wild, Scatter" })),
    variant: field("As a new variant", input(10, { placeholder: "its name" })),
  };
  const restack = h("input", { type: "checkbox", title: "A stack may become a stack of another symbol" });

  function request() {
    const targets = Object.fromEntries(Object.entries(asked).map(([key, label]) => [key, label.control.value.trim()]));
    targets.rtp = returns(targets.rtp).join(",");
    targets.tolerance &&= percentage(targets.tolerance, "Within", 0);
    targets.hitRate = range(targets.hitRate, (end) => percentage(end, "Hit rate", 1));
    targets.sd = range(targets.sd, (end) => number(end, "SD"));
    return { targets, restack: restack.checked };
  }

  const about = "Find the least change that meets these targets and the brief's. Nothing changes until you take it.";
  return tuning(draft, { verb: "Tune", about, fields: [Object.values(asked), field("Restack", restack)], request });
}
