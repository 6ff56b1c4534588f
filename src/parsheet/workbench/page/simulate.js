// A simulation, drawn as it closes in on what the analysis found.
import { chart } from "./chart.js";
import { cautions, counted, field, fill, h, select } from "./dom.js";
import { cards } from "./figures.js";
import { job } from "./job.js";
import { hero } from "./parts.js";

const ROUNDS = [1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10];

/** The analysis's chief figure as a level to draw, once it is known. */
export function levelOf(analysis) {
  const cell = analysis?.figures?.chief.cell;
  return cell?.value == null ? null : { name: `Analysis: ${cell.text}, ${cell.grade}`, ...cell };
}

export function simulateView(draft, odds) {
  const rounds = select(
    ROUNDS.map((each) => [each, each.toLocaleString("en")]),
    1e7,
  );
  const seed = h("input", { inputmode: "numeric", pattern: "\\d{1,30}", placeholder: "any", size: 10 });
  let redraw;

  function listener(results) {
    const [points, most] = [[], Number(rounds.value)];
    redraw = null;
    return ({ point, figures, seed: used }) => {
      points.push(point);
      redraw = () => {
        const level = levelOf(odds.current);
        const inside = level && point.low <= level.value && level.value <= point.high;
        const verdict = inside
          ? "The analysis lies inside the simulation's 99% interval."
          : "The analysis lies outside the 99% interval, as it will in one run of a hundred, and more often in a short run of a game with rare large wins.";
        const later = points.slice(Math.floor(points.length / 3));
        const plan = {
          title: "The simulation as its rounds grow",
          across: "Rounds played",
          logarithmic: true,
          percent: figures.chief.cell.percent,
          height: 280,
          xs: [points[0].rounds, most],
          ys: later.flatMap(({ value, low, high }) => [value, low, high]).filter(Number.isFinite),
          lines: [{ name: "Simulation", look: "series0", points: points.map((each) => [each.rounds, each.value]) }],
          band: points.map((each) => [each.rounds, each.low, each.high]),
          level,
        };
        fill(
          results,
          hero({ ...figures.chief, name: `${figures.chief.name} in ${counted(point.rounds, "round")}, seed ${used}` }),
          chart(plan),
          level && h("p.verdict", { class: inside && "agrees" }, verdict),
          cards(figures.headlines),
          cautions(figures.warnings),
        );
      };
      redraw();
    };
  }

  draft.addEventListener("change", () => (redraw = null));
  odds.addEventListener("update", () => redraw?.());
  return job(draft, {
    task: "simulate",
    verb: "Simulate",
    about: "Play the game by chance, and watch the result close in on the analysis.",
    fields: [field("Rounds", rounds), field("Seed", seed)],
    request: () => ({ rounds: Number(rounds.value), seed: seed.value || null }),
    listener,
  });
}
