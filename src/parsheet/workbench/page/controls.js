// The variant, the play and the params, as controls. They change what is analysed, and the file only on request.
import { field, fill, h, select } from "./dom.js";

function paramControl(draft, { name, usual }) {
  const now = Object.hasOwn(draft.params, name) ? draft.params[name] : usual;
  const set = (value, typed) => {
    const others = Object.entries(draft.params).filter(([each]) => each !== name);
    const given = value === usual || value.trim() === "" ? [] : [[name, value]];
    control.classList.toggle("moved", given.length > 0);
    draft.change({ params: Object.fromEntries([...others, ...given]) }, typed);
  };
  const shared = { "data-key": `param ${name}`, class: now !== usual && "moved" };
  const decimals = usual.match(/^-?\d{1,15}(?:\.(\d+))?$/);
  const kind = decimals ? { type: "number", step: `1e-${decimals[1]?.length ?? 0}` } : { spellcheck: "false" };
  const control = ["true", "false"].includes(usual)
    ? h("input", { ...shared, type: "checkbox", checked: now === "true", onchange: () => set(`${control.checked}`) })
    : h("input", { ...shared, ...kind, value: now, placeholder: usual, oninput: () => set(control.value, true) });
  return field(name, control);
}

export function controls(draft, odds) {
  const element = h("div.controls", { role: "group", "aria-label": "Controls" });
  const reset = h("button.quiet", "Reset params");
  const write = h("button", "Write to the file");
  const moved = h("div.unwritten", h("span.note", "Moved params are not saved."), write, reset);
  write.onclick = async () => {
    const { params } = draft;
    const values = Object.entries(params).map(([name, value]) => [["params", name], value]);
    draft.edits.hold("params", "The params", "set", { values });
    if (!(await draft.edits.settle()).length && draft.params === params) draft.change({ params: {} });
  };
  let shown;
  let shownParams;
  reset.onclick = () => {
    shown = null;
    element.querySelector("input").focus();
    draft.change({ params: {} });
  };
  odds.addEventListener("update", () => {
    moved.hidden = !Object.keys(draft.params).length;
    if (!odds.current?.outline) return;
    const { variants, variant, plays, play, params } = odds.current.outline;
    const wanted = JSON.stringify([variants, variant, plays, play, params]);
    const typing = element.contains(document.activeElement);
    if (wanted === shown && (typing || draft.params === shownParams)) return;
    shownParams = draft.params;
    shown = wanted;
    const chooser = (key) => ({
      "data-key": key,
      onchange: ({ target }) => draft.change({ [key]: target.value || null }),
    });
    fill(
      element,
      plays.length > 1 && field("Play", select(plays, play, chooser("play"))),
      variants.length > 0 && field("Variant", select([["", "none"], ...variants], variant ?? "", chooser("variant"))),
      params.map((param) => paramControl(draft, param)),
      params.length > 0 && moved,
    );
  });
  return element;
}
