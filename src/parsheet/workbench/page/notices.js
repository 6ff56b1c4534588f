// What is on the bench and not in its text: changes that were refused, and other unsaved versions of the game.
import { fill, h, sentence } from "./dom.js";
import { remember } from "./storage.js";

const link = (name, onclick) => h("button.link", { onclick }, name);

export function notices(draft) {
  const element = h("div", { "aria-live": "polite" });
  let shown;

  function refused([id, { title, fault }]) {
    const said = h("span", `${title}: your change is not in the file yet. `, sentence(fault.cause));
    const again = fault.limit && link("Try again", () => draft.edits.settle());
    const discard = link("Discard it", () => draft.edits.discard(id));
    return h("p.fault", { role: "alert" }, said, again, discard);
  }

  function other(record) {
    const when = record.at ? `, from ${new Date(record.at).toLocaleString()}` : "";
    const discard = () => confirm("Discard that version?") && remember(record.key, null) && show();
    const said = h("span", `There is another unsaved version of this game${when}.`);
    const open = link("Show it", () => draft.show(record));
    return h("p.caution", said, open, link("Discard it", discard));
  }

  function show() {
    const [faults, { others }] = [Object.entries(draft.edits.pending).filter(([, each]) => each.fault), draft];
    if (shown === (shown = JSON.stringify([faults, others]))) return;
    fill(element, faults.map(refused), others.map(other));
  }

  draft.addEventListener("kept", show);
  draft.edits.addEventListener("settled", show);
  show();
  return element;
}
