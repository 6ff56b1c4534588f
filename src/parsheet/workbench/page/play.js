// Playing the draft for play money. The server plays the rules and tells what happened; this only shows it.
import { chart } from "./chart.js";
import { keeping, options } from "./choices.js";
import { Cloth } from "./cloth.js";
import { counted, field, fill, h } from "./dom.js";
import { fault } from "./job.js";
import { answer } from "./server.js";
import { levelOf } from "./simulate.js";

const PAUSES = { window: 900, found: 700, hands: 400, draw: 320, chose: 320, turn: 450 };
const LONGEST_SHOW = 12000;
const MANY = 100;
const MOST_POINTS = 2000;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

const balance = (net, sign) => (sign ? `${net} ${sign > 0 ? "up" : "down"}` : "level");

function verdict({ winner, score, paid, staked, net, sign }, scoring) {
  if (winner !== undefined) return winner ? `Player ${winner + 1} wins with ${score}` : `You win with ${score}`;
  if (scoring) return `Scored ${paid}`;
  if (paid === "0") return `No win: ${staked} lost`;
  return `Paid ${paid} for ${staked} staked: ${balance(net, sign)}`;
}

function batchVerdict({ rounds, paid, staked, net, sign }, { race, stake }) {
  if (race) return `You won ${paid} of ${counted(rounds, "race")}`;
  if (!stake) return `${counted(rounds, "round")} scored ${paid} in all`;
  return `${counted(rounds, "round")} paid ${paid} for ${staked} staked: ${balance(net, sign)}`;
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
  const element = h("div.padded", cloth.element, h("div.console", buttons, said), trouble, meter, trend, footer);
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
    const whole = draft.request({ ...request, seed: mine.seed, earlier: mine.earlier });
    const told = await answer(task, whole, mine.stopper.signal);
    clearTimeout(slow);
    if (mine !== sitting) return;
    fill(trouble, told.error && fault(told.error));
    fill(said);
    if (told.points) mine.earlier.push(request);
    if (told.events) await enact(mine, told, request);
    if (mine !== sitting) return;
    if (told.best !== undefined) mine.best = told.best;
    mine.busy = element.ariaBusy = false;
    offer();
  }

  async function enact(mine, { events, choice, outcome, batch, points = [], ...rest }, request) {
    if (!mine.choice || request.step === "many") cloth.clear();
    const whole = events.reduce((sum, event) => sum + (PAUSES[event.kind] ?? 0), 0);
    let pace = calm.matches || request.step !== "play" ? 0 : Math.min(1, LONGEST_SHOW / whole);
    if (batch && !choice) cloth.summary(batch.rounds, mine.race ? "race" : "round");
    for (const event of batch && !choice ? [] : events) {
      cloth.show(event);
      if (!pace || !PAUSES[event.kind]) continue;
      await new Promise((resume) => {
        setTimeout(resume, PAUSES[event.kind] * pace * (event === events.at(-1) ? 0.5 : 1));
        mine.hurry = () => resume((pace = 0));
      });
      if (mine !== sitting) return;
    }
    Object.assign(mine, rest, { choice, outcome, batch, best: null, hurry: null });
    mine.points.push(...points);
    if (mine.points.length > MOST_POINTS) mine.points = mine.points.filter((_, at, all) => (all.length - at) % 2);
  }

  /** The second click of a double click only hurries the show, since the button under it may be another by then. */
  function button(look, key, request, ...text) {
    const onclick = ({ detail }) => {
      if (detail > 1 && key !== sitting?.pressed) return sitting?.hurry?.();
      if (sitting) sitting.pressed = key.startsWith("option") ? null : key;
      step(typeof request === "function" ? request() : request);
    };
    return h("button", { class: look, "data-key": key, onclick }, text);
  }

  function offerChoice(choice, best) {
    const advise = button("quiet", "advise", { step: "advise" }, "Show the best");
    if (!choice.items) {
      fill(said, "Your choice", h("small", choice.known.map((pair) => pair.join(" = ")).join(", ")));
      return fill(buttons, options(choice, best, button), advise);
    }
    const held = keeping(choice, best);
    fill(cloth.stage, held.element);
    fill(said, "Click what you want to hold", best !== null && h("small", `The best is ${choice.options[best]}.`));
    fill(buttons, button("primary", "option keep", held.step, "Keep these"), advise);
  }

  function offer() {
    const { choice, outcome, batch, best, stake, race } = sitting;
    const focused = buttons.contains(document.activeElement);
    if (choice) offerChoice(choice, best);
    else {
      const verb = race ? "Start a race" : stake ? `Play for ${stake}` : "Play";
      const many = button("", "many", { step: "many", rounds: MANY }, `Play ${MANY}`);
      many.title = "At once, taking the best at every choice";
      const isAhead = (batch ?? outcome)?.sign > 0 && (stake || (race && !batch));
      const told = batch ? batchVerdict(batch, sitting) : outcome && verdict(outcome, !stake);
      fill(said, told && h("span", { class: isAhead && "ahead" }, told));
      const retry = button("primary", "sit", { step: "sit" }, "Try again");
      fill(buttons, sitting.meter ? [button("primary", "play", { step: "play" }, verb), many] : retry);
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
    sitting = { stopper: new AbortController(), points: [], earlier: [], seed: seed.value || null };
    for (const each of [cloth.stage, meter, trend]) fill(each);
    cloth.clear();
    step({ step: "sit" });
  }

  /** An edit ends the sitting, and another begins once the new text has been read. */
  function shown() {
    if (sitting) showMeter();
    else if ((odds.current?.loaded || odds.current?.error) && !element.parentElement.hidden) sit();
  }

  const played = () => JSON.stringify(draft.request());
  let game = played();
  draft.addEventListener("change", () => game !== (game = played()) && leave());
  odds.addEventListener("update", shown);
  return { element, shown };
}
