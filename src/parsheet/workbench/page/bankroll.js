// What becomes of a bankroll.
import { cautions, field, fill, h } from "./dom.js";
import { job } from "./job.js";
import { card, hero, part } from "./parts.js";

export function bankrollView(draft) {
  const amount = (placeholder, step) => h("input", { type: "number", min: 0, step, placeholder, style: "width: 8em" });
  const [start, goal, rounds] = [amount("100 stakes", "any"), amount("none", "any"), amount("no limit", 1)];
  rounds.value = 1000;
  const listener =
    (results) =>
    ({ headlines: [first, ...rest], parts, warnings }) =>
      fill(
        results,
        hero(first),
        h(
          "div.cards",
          rest.map((each) => card(each)),
        ),
        parts.map((each) => part(each, undefined, true)),
        cautions(warnings),
      );
  return job(draft, {
    task: "bankroll",
    verb: "Work it out",
    about: "How long some coins last: the chance of ruin or of a goal, the rounds played, and what is left.",
    fields: [field("Coins at the start", start), field("Goal", goal), field("Most rounds", rounds)],
    request: () => ({ start: start.value, goal: goal.value, rounds: rounds.value }),
    listener,
  });
}
