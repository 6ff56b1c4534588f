// The game's targets and strip rules as forms, each target beside what the game now gives, and reels made to meet them.
import { field, fill, h } from "./dom.js";
import { fault } from "./job.js";
import { answer } from "./server.js";
import { tuning } from "./tune.js";

const LOOKS = { met: "exact", "not met": "unknown", undecided: "simulated" };
const RULES = ["Symbol", "On reels", "Count", "Gap", "Stack"];

const table = (label, header, rows) => {
  const names = header.map((name) => h("th", { scope: "col" }, name));
  return h("div.scroll", h("table.form", { "aria-label": label }, h("thead", h("tr", names)), h("tbody", rows)));
};

export function briefView(draft, odds) {
  const [trouble, forms] = [h("div"), h("div.flow")];
  const generate = tuning(draft, { verb: "Generate reels", request: () => ({ targets: {} }) });
  const element = h("div.padded.brief", generate.element, trouble, forms);
  const [inputs, figures] = [new Map(), new Map()];
  const idOf = ({ path }) => JSON.stringify([draft.variant, path]);
  let reading;
  let layout;

  function input(plan, label) {
    const hold = () => draft.edits.hold(idOf(plan), label, "set", { values: [[plan.path, made.value]] });
    const events = { oninput: hold, onchange: () => draft.edits.settle() };
    const hints = {
      "aria-label": label,
      "data-key": idOf(plan),
      title: `Such as ${plan.example}`,
      spellcheck: "false",
    };
    const made = h("input", { size: 1, placeholder: plan.example, ...hints, ...events });
    return inputs.set(idOf(plan), made).get(idOf(plan));
  }

  function targets({ play, fields }) {
    const row = (each) => {
      figures.set(each.figure, { place: h("td.reached"), id: idOf(each) });
      const cells = [h("td", input(each, `${each.label} of ${play}`)), figures.get(each.figure).place];
      return h("tr", h("th", { scope: "row" }, each.label), cells);
    };
    const rows = table(`Targets of ${play}`, ["Figure", "Target", "The game"], fields.map(row));
    return h("section.part", h("h3", "Targets", h("small", play)), rows);
  }

  function stripRules({ slot, fields, symbols }) {
    const row = ([name, rules]) => {
      const cells = rules.map((each) => h("td", input(each, `${name}, ${each.label} in ${slot}`)));
      return h("tr", h("th", { scope: "row" }, name), cells);
    };
    const sizes = fields.map((each) => field(each.label, input(each, `${each.label} of ${slot}`)));
    const note = "Without a rule a symbol is on every reel, and never next to itself. A gap is in stops.";
    const rows = table(`Strip rules of ${slot}`, RULES, Object.entries(symbols).map(row));
    return h("section.part", h("h3", "Strip rules", h("small", slot)), h("div.fields", sizes), rows, h("p.note", note));
  }

  function showFigures() {
    const { targets: found = {}, done } = odds.current ?? {};
    for (const [key, { place, id }] of figures) {
      const { figure, grade, verdict } = (id in draft.edits.pending ? null : found[key]) ?? {};
      const isAwaited = !done && inputs.get(id).value && !key.endsWith(" tolerance ");
      const badge = verdict && h("span.badge", { class: LOOKS[verdict] }, verdict);
      fill(place, verdict ? [badge, h("b", figure), h("small", grade)] : isAwaited && "…");
    }
  }

  async function refresh() {
    if (!element.checkVisibility()) return;
    reading?.abort();
    const { signal } = (reading = new AbortController());
    const { plays, slots, error } = await answer("brief", draft.request(), signal);
    if (signal.aborted) return;
    fill(trouble, error && fault(error));
    if (!plays) return;
    const ofSlot = ({ fields, symbols }) => [fields, Object.values(symbols)];
    const fields = [plays.map((each) => each.fields), slots.map(ofSlot)].flat(Infinity);
    if (layout !== (layout = fields.map(idOf).sort().join())) {
      for (const each of [inputs, figures]) each.clear();
      fill(forms, plays.map(targets), slots.map(stripRules));
    }
    for (const each of fields) {
      const [control, held] = [inputs.get(idOf(each)), draft.edits.pending[idOf(each)]];
      const value = held?.request.values[0][1] ?? each.value;
      if (control.value !== value) control.value = value;
    }
    generate.element.hidden = !slots.length;
    showFigures();
  }

  for (const name of ["change", "replaced"]) draft.addEventListener(name, refresh);
  draft.addEventListener("kept", showFigures);
  odds.addEventListener("update", showFigures);
  return { element, shown: refresh };
}
