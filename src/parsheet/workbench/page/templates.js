// A new game starts as a copy of one of templates/.
import { dialog, h, toast } from "./dom.js";
import { openNew } from "./draft.js";

const TEMPLATES = {
  lines: ["Lines with free spins", "Five reels and ten lines. Scatters award free spins with a multiplier."],
  ways: ["Ways", "Five reels that pay 243 ways, with wilds."],
  "hold-and-win": ["Hold and win", "Coins land with values, and are held through respins."],
  tumbling: ["Tumbling", "Symbols pay anywhere and tumble, with a rising multiplier."],
  "video-poker": ["Video poker", "Hold and draw, with each pay as a control. The best play is worked out."],
  dice: ["Dice", "Two dice and a few lines of rules."],
};

async function start(template) {
  const response = await fetch(`templates/${template}.yaml`);
  if (!response.ok) throw new Error("The template cannot be read.");
  const text = await response.text();
  await openNew(text.match(/^name: (.*)/m)[1], text);
}

export function chooseTemplate() {
  const button = ([template, [name, about]]) => {
    const onclick = () =>
      start(template)
        .catch((error) => toast(error.message))
        .finally(() => box.close());
    return h("button.template", { onclick }, h("b", name), h("small", about));
  };
  const box = dialog("New game", h("div.shelf", Object.entries(TEMPLATES).map(button)));
  box.classList.add("wide");
}
