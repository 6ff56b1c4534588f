// Playing the draft for play money. The server plays the rules and tells what happened; this only shows it.
import { chart } from "./chart.js";
import { counted, field, fill, h } from "./dom.js";
import { fault } from "./job.js";
import { draw, reelWindow } from "./pieces.js";
import { answer } from "./server.js";
import { levelOf } from "./simulate.js";

const PAUSES = { window: 900, draw: 320, chose: 320, turn: 450 };
const LONGEST_SHOW = 12000;
const MANY = 100;
const MOST_POINTS = 2000;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** The cloth: the latest window or the scores, and below them each step of the round. */
class Cloth {
  stage = h("div.stage");
  steps = h("div.steps", { role: "log", "aria-label": "This round" });
  element = h("div.cloth", this.stage, this.steps);

  clear() {
    fill(this.steps);
    this.windows = 0;
    this.marks = new Map();
  }

  add(...children) {
    this.steps.append(...children);
    this.steps.scrollTop = this.steps.scrollHeight;
  }

  show(event) {
    const chip = (look, ...text) => this.add(h("span.chip", { class: look }, text));
    if (event.kind === "draw") this.add(draw(event));
    else if (event.kind === "pay")
      chip("", event.label, h("b", event.amount.startsWith("-") ? event.amount : `+${event.amount}`));
    else if (event.kind === "wager") chip("", `wagers ${event.amount} more`);
    else if (event.kind === "mark") this.#mark(event);
    else if (event.kind === "chose") chip("mark", `chooses ${event.option}`);
    else if (event.kind === "turn") this.#turn(event);
    else this.#window(event);
  }

  /** A mark that is made again, as a free spin's is, moves to the end and counts up. */
  #mark({ name }) {
    const { times = 0, chip } = this.marks.get(name) ?? {};
    chip?.remove();
    this.marks.set(name, { times: times + 1, chip: h("span.chip.mark", name, times > 0 && h("b", `×${times + 1}`)) });
    this.add(this.marks.get(name).chip);
  }

  #turn({ player, scores }) {
    const name = (at) => (at ? `Player ${at + 1}` : "You");
    const score = (each, at) => h("div", { class: at === player && "moving" }, h("small", name(at)), h("b", each));
    fill(this.stage, h("div.scores", scores.map(score)));
    this.add(h("h4", player ? `${name(player)}'s turn` : "Your turn"));
  }

  #window(event) {
    const { reels, chips } = reelWindow(event);
    fill(this.stage, reels);
    if (event.resting) return;
    // The wins of an earlier window bring it back.
    for (const chip of chips) {
      const back = () => reels.isConnected || (reels.classList.add("resting"), fill(this.stage, reels));
      for (const name of ["pointerenter", "focus"]) chip.addEventListener(name, back);
    }
    if (this.windows++ && chips.length) this.add(h("h4", `Window ${this.windows}`));
    this.add(...chips);
  }
}

function verdict({ winner, score, paid, staked, net, sign }, scoring) {
  if (winner !== undefined) return winner ? `Player ${winner + 1} wins with ${score}` : `You win with ${score}`;
  if (scoring) return `Scored ${paid}`;
  if (paid === "0") return `No win: ${staked} lost`;
  return `Paid ${paid} for ${staked} staked: ${sign ? `${net} ${sign > 0 ? "up" : "down"}` : "level"}`;
}

export function playView(draft, odds) {
  const cloth = new Cloth();
  const [said, buttons, meter, trend, trouble] = [
    h("p.said", { role: "status" }),
    h("div.buttons"),
    h("div.meter"),
    h("div"),
    h("div"),
  ];
  const seed = h("input", {
    inputmode: "numeric",
    size: 10,
    onchange: sit,
    oninput: () => (seed.value = seed.value.replace(/\D/g, "")),
  });
  const again = h("button", { onclick: sit }, "Start again");
  const footer = h("div.fields", field("Seed", seed), again, h("p.note", "Play money only."));
  const element = h("div.padded", trouble, cloth.element, h("div.console", said, buttons), meter, trend, footer);
  const task = `play?keep=${crypto.randomUUID()}`;
  let sitting;

  /** Ask for a step, and show what comes of it. While it is being shown, asking again only hurries it. */
  async function step(request) {
    const mine = sitting;
    if (!mine || mine.busy) return mine?.hurry?.();
    mine.busy = true;
    element.ariaBusy = true;
    const slow = setTimeout(
      () => fill(said, request.step === "advise" ? "Working out the best choices…" : "Working…"),
      700,
    );
    const told = await answer(task, draft.request(request), mine.stopper.signal);
    clearTimeout(slow);
    if (mine !== sitting) return;
    fill(trouble, told.error && fault(told.error));
    fill(said);
    if (told.events) await enact(mine, told, request);
    if (mine !== sitting) return;
    if (told.best !== undefined) mine.best = told.best;
    if (told.error && request.step !== "advise") mine.broken = true;
    mine.busy = element.ariaBusy = false;
    offer();
  }

  async function enact(mine, { events, choice, outcome, points = [], ...rest }, request) {
    if (!mine.choice || request.step === "many") cloth.clear();
    const whole = events.reduce((sum, event) => sum + (PAUSES[event.kind] ?? 0), 0);
    let pace = calm.matches || request.step !== "play" ? 0 : Math.min(1, LONGEST_SHOW / whole);
    for (const event of events) {
      cloth.show(event);
      if (!pace || !PAUSES[event.kind]) continue;
      await new Promise((resume) => {
        setTimeout(resume, PAUSES[event.kind] * pace * (event === events.at(-1) ? 0.5 : 1));
        mine.hurry = () => resume((pace = 0));
      });
      if (mine !== sitting) return;
    }
    Object.assign(mine, rest, { choice, outcome, best: null, hurry: null });
    mine.points.push(...points);
    if (mine.points.length > MOST_POINTS) mine.points = mine.points.filter((_, at, all) => (all.length - at) % 2);
  }

  function offer() {
    const { choice, outcome, best, broken, stake, race } = sitting;
    const button = (look, key, request, ...text) => {
      return h("button", { class: look, "data-key": key, disabled: broken, onclick: () => step(request) }, text);
    };
    const focused = buttons.contains(document.activeElement);
    if (choice) {
      const option = (name, at) =>
        button(
          "option",
          `option ${name}`,
          { step: "play", answer: at },
          name,
          at === best && h("span.badge.exact", "best"),
        );
      fill(said, "Your choice", h("small", choice.known.map((pair) => pair.join(" = ")).join(", ")));
      fill(buttons, choice.options.map(option), button("quiet", "advise", { step: "advise" }, "Show the best"));
    } else {
      const verb = race ? "Start a race" : stake ? `Play for ${stake}` : "Play";
      const many = button("", "many", { step: "many", rounds: MANY }, `Play ${MANY}`);
      many.title = "At once, taking the best at every choice";
      fill(
        said,
        outcome && h("span", { class: outcome.sign > 0 && (stake || race) && "ahead" }, verdict(outcome, !stake)),
      );
      fill(buttons, button("primary", "play", { step: "play" }, verb), many);
    }
    if (focused && !buttons.contains(document.activeElement)) buttons.firstChild.focus();
    seed.placeholder = sitting.seed ?? "";
    showMeter();
  }

  function showMeter() {
    if (!sitting?.meter) return;
    const { credit, rounds, staked, won, memory, soFar = "–" } = sitting.meter;
    const { points, stake, race } = sitting;
    const [level, percent] = [levelOf(odds.current), Boolean(stake || race)];
    const name = race ? "Races won" : stake ? "Return" : "Mean score";
    const dial = (title, value, below) => h("div.card", h("span.name", title), h("b", value), h("small", below));
    fill(
      meter,
      h(
        "div.cards",
        credit !== null && dial("Credit", credit, `staked ${staked}, paid ${won}`),
        dial(`${name} so far`, soFar, `in ${counted(rounds, race ? "race" : "round")}`),
        dial("In the long run", level?.text ?? "…", level?.grade),
        memory.map(([each, value]) => dial(each, value, "carried on")),
      ),
    );
    const lines = [{ name: `${name} so far`, look: "series0", points }];
    const ys = points
      .slice(Math.floor(points.length / 10))
      .map(([, y]) => y)
      .filter(Number.isFinite);
    const plan = {
      title: `${name} so far`,
      across: "Rounds played",
      percent,
      lines,
      level,
      ys,
      zero: true,
      height: 170,
    };
    fill(trend, points.length > 1 && chart(plan));
  }

  function leave() {
    sitting?.stopper.abort();
    sitting = null;
  }

  function sit() {
    leave();
    sitting = { stopper: new AbortController(), points: [] };
    for (const each of [cloth.stage, meter, trend]) fill(each);
    cloth.clear();
    step({ step: "sit", seed: seed.value || null });
  }

  /** An edit ends the sitting, and another begins once the new text has been read. */
  function shown() {
    if (sitting) showMeter();
    else if ((odds.current?.loaded || odds.current?.error) && !element.parentElement.hidden) sit();
  }

  draft.addEventListener("change", leave);
  odds.addEventListener("update", shown);
  return { element, shown };
}
