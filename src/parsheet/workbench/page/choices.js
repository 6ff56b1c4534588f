// The controls for a choice: a button for each option, or for a `keep` the cards to click.
import { h } from "./dom.js";
import { piece } from "./pieces.js";

const badge = () => h("span.badge.exact", "best");

/** `button` makes one that takes a step. `best` is an option's number, once it is known. */
export function options({ options: names }, best, button) {
  return names.map((name, at) =>
    button("option", `option ${name}`, { step: "play", answer: at }, name, at === best && badge()),
  );
}

/** The cards, which are held by a click, and the step that keeps those held. The best come held. */
export function keeping({ items, subsets }, best) {
  const wanted = [...(subsets[best] ?? [])];
  const toggles = items.map((item) => {
    const isBest = wanted.includes(item.place) && Boolean(wanted.splice(wanted.indexOf(item.place), 1));
    const onclick = () => (toggle.ariaPressed = toggle.ariaPressed !== "true");
    const toggle = h("button.hold", { "aria-pressed": isBest, onclick }, piece(item), isBest && badge());
    return toggle;
  });
  const step = () => {
    const held = items.filter((_, at) => toggles[at].ariaPressed === "true").map((each) => each.place);
    return { step: "play", answer: subsets.map(String).indexOf(String(held.sort((one, other) => one - other))) };
  };
  return { element: h("div.hands", h("div.hand", h("div", toggles))), step };
}
