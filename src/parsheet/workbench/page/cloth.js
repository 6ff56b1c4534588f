// The table: the latest window, hands or scores, and below them each step of the round.
import { counted, fill, h } from "./dom.js";
import { draw, hands, light, reelWindow } from "./pieces.js";

const nameOf = (player) => (player ? `Player ${player + 1}` : "You");
const signed = (amount) => (amount.startsWith("-") ? amount : `+${amount}`);

export class Cloth {
  stage = h("div.stage");
  steps = h("div.steps", { role: "log", "aria-label": "This round", tabindex: 0 });
  element = h("div.cloth", this.stage, this.steps);

  /** The reels stay until they spin again. */
  clear() {
    fill(this.steps);
    if (!this.stage.querySelector(".reels")) fill(this.stage);
    [this.marks, this.counts] = [new Map(), new Map()];
  }

  show(event) {
    const shows = {
      draw: () => this.#add(draw(event)),
      hands: () => fill(this.stage, hands(event.hands)),
      pay: () => this.#chip("", event.label, h("b", signed(event.amount))),
      wager: () => this.#chip("", `wagers ${event.amount} more`),
      chose: () => this.#chip("mark", `${event.verb} ${event.option}`),
      count: () => this.#count(event),
      found: () => this.#found(event),
      mark: () => this.#mark(event),
      turn: () => this.#turn(event),
      score: () => this.#score(event),
      window: () => this.#window(event),
    };
    shows[event.kind]();
  }

  /** In place of the last of many rounds. */
  summary(rounds, noun) {
    fill(this.stage);
    fill(this.steps, h("h4", `${counted(rounds, noun)} played at once, with the best taken at every choice.`));
  }

  #add(...children) {
    this.steps.append(...children);
    this.steps.scrollTop = this.steps.scrollHeight;
  }

  #chip(look, ...text) {
    this.#add(h("span.chip", { class: look }, text));
  }

  /** What the rules keep count of also stands over the reels, which may show none of it. */
  #count({ name, from, to }) {
    this.#chip("count", `${name} ${from} → `, h("b", to));
    this.counts.set(name, `${name}: ${to}`);
    const place = this.stage.querySelector(".title small");
    if (place) fill(place, [...this.counts.values()].join(" · "));
  }

  /** A mark that is made again, as a free spin's is, moves to the end and counts up. */
  #mark({ name }) {
    const { times = 0, chip } = this.marks.get(name) ?? {};
    chip?.remove();
    this.marks.set(name, { times: times + 1, chip: h("span.chip.mark", name, times > 0 && h("b", `×${times + 1}`)) });
    this.#add(this.marks.get(name).chip);
  }

  #turn({ player, scores }) {
    [this.mover, this.scores] = [player, [...scores]];
    this.#showScores();
    this.#add(h("h4", player ? `${nameOf(player)}'s turn` : "Your turn"));
  }

  #score({ points, score }) {
    this.scores[this.mover] = score;
    this.#showScores();
    this.#chip("score", points === "0" ? "no points" : [h("b", signed(points)), `makes ${score}`]);
    this.#add(h("hr"));
  }

  #showScores() {
    const score = (each, at) =>
      h("div", { class: at === this.mover && "moving" }, h("small", nameOf(at)), h("b", each));
    fill(this.stage, h("div.scores", this.scores.map(score)));
  }

  /** The symbols from which the next step follows. */
  #found({ name, places }) {
    const { reels, bringBack } = this.latest;
    const point = () => light(reels, [{ places }]);
    const chip = h(
      "span.chip.found",
      { tabindex: 0, onpointerenter: point, onfocus: point },
      `${places.length} × ${name}`,
    );
    for (const place of places) reels.querySelector(`[data-place="${place}"]`).classList.add("found");
    this.#add(bringBack(chip));
  }

  #window(event) {
    const { reels, chips } = reelWindow(event);
    const times = event.times && `wins ×${event.times}`;
    const title = [event.title, times].filter(Boolean).join(" · ");
    const framed = [h("p.title", title, h("small")), reels];
    fill(this.stage, framed);
    // Pointing at what an earlier window gave brings it back.
    const bringBack = (element) => {
      const back = () => reels.isConnected || (reels.classList.add("resting"), fill(this.stage, framed));
      for (const name of ["pointerenter", "focus"]) element.addEventListener(name, back);
      return element;
    };
    this.latest = { reels, bringBack };
    if (event.title) this.#add(bringBack(h("h4", { tabindex: 0 }, title)));
    this.#add(...chips.map(bringBack));
  }
}
