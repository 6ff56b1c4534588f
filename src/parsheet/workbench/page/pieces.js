// What is on the table: windows of reels with their winning lines, dice, cards and balls.
import { counted, h, svg } from "./dom.js";

const PIPS = { 1: [4], 2: [2, 6], 3: [2, 4, 6], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8] };
const LINE_COLOURS = ["#ffd84d", "#5fe0ff", "#ff8ad4", "#9dff7a", "#ffab5e", "#c9a6ff"];

/** Steps of the golden angle keep any number of colours apart. */
const hue = (number) => (number * 137.5 + 20) % 360;

export function piece({ look, face, suit, number }) {
  if (look === "back") return h("span.piece.playing-card.back", { role: "img", "aria-label": "face down" });
  if (look === "die") {
    const pip = (at) => svg("circle", { cx: 11 + 9 * (at % 3), cy: 11 + 9 * Math.floor(at / 3), r: 3.4 });
    return svg("svg.piece.die", { viewBox: "0 0 40 40", role: "img", "aria-label": face }, PIPS[face].map(pip));
  }
  if (number !== undefined) return h("span.piece.word", { style: `--hue: ${hue(number)}` }, face);
  const red = ["♥", "♦"].includes(suit) ? " red" : "";
  return h("span.piece", { class: `${look === "card" ? "playing-card" : look}${red}` }, face, suit && h("small", suit));
}

export function draw({ source, pieces, more, sum, into, within, code }) {
  const rest = [more > 0 && h("span.sum", `and ${more} more`), sum != null && h("span.sum", `= ${sum}`)];
  return h(
    "div.draw",
    { title: code },
    h("div", pieces.map(piece), rest),
    h("small", into ?? (within ? `${source} · ${within}()` : source)),
  );
}

export function hands(dealt) {
  const hand = ({ name, total, pieces }) =>
    h("div.hand", h("div", pieces.map(piece)), h("small", name, total !== null && h("b", total)));
  return h("div.hands", dealt.map(hand));
}

/** Light up some wins of a window, and dim the rest of it. */
export function light(reels, wins) {
  const lit = new Set(wins.flatMap((win) => win.places.map(String)));
  reels.classList.toggle("winning", lit.size > 0);
  for (const cell of reels.querySelectorAll(".symbol")) cell.classList.toggle("lit", lit.has(cell.dataset.place));
  for (const line of reels.querySelectorAll("g")) {
    line.classList.toggle(
      "lit",
      wins.some((win) => String(win.line) === line.dataset.line),
    );
  }
}

export function reelWindow({ cells, wins, slot, resting, paid }) {
  const tallest = Math.max(...cells.map((reel) => reel.length));
  const colour = (at) => LINE_COLOURS[at % LINE_COLOURS.length];
  const symbol =
    (reel) =>
    ({ name, role, number, value, held, changed }, row) => {
      const longest = Math.max(4, ...name.split(" ").map((word) => word.length));
      const style = `--hue: ${hue(number)}; --deep: ${Math.abs(number) % 2}; --letters: ${longest}`;
      const state = held ? "held" : changed ? "changed" : null;
      const about = { class: `${role} ${state ?? ""}`, title: state, style, "data-place": [reel, row] };
      return h("div.symbol", about, h("span", name), value && h("b.value", value));
    };
  const line = ({ line: number, rows }, at) => {
    const shift = ((at % 5) - 2) * 4 * (wins.length > 1);
    const ys = rows.map((row, reel) => (100 * tallest * (row + 0.76)) / cells[reel].length + shift);
    const points = [`0,${ys[0]}`, ...ys.map((y, reel) => `${100 * reel + 50},${y}`), `${100 * ys.length},${ys.at(-1)}`];
    const strokes = [svg("polyline.edge", { points: points.join(" ") }), svg("polyline", { points: points.join(" ") })];
    return svg("g", { "data-line": number, stroke: colour(at) }, strokes);
  };
  const frame = {
    viewBox: `0 0 ${100 * cells.length} ${100 * tallest}`,
    preserveAspectRatio: "none",
    "aria-hidden": true,
  };
  const reels = h(
    "div.reels",
    {
      class: resting && "resting",
      style: `--reels: ${cells.length}; --rows: ${tallest}`,
      role: "group",
      "aria-label": slot,
    },
    cells.map((reel, at) => h("div.reel", { style: `--at: ${at}` }, reel.map(symbol(at)))),
    svg(
      "svg",
      frame,
      wins.map((win, at) => win.rows && line(win, at)),
    ),
  );
  light(reels, wins);
  const chips = wins.map((win, at) => {
    const [alone, all] = [() => light(reels, [win]), () => light(reels, wins)];
    const watching = { tabindex: 0, onpointerenter: alone, onfocus: alone, onpointerleave: all, onblur: all };
    const symbols = win.pattern ? win.name : `${win.name}, ${win.size} of a kind`;
    const sum = win.factors.length > 1 && h("small", `· ${win.factors.join(" × ")} =`);
    const what = [`${win.line ? `Line ${win.line}` : win.kind}: ${symbols}`, sum];
    const dot = win.rows && h("i", { style: `background: ${colour(at)}` });
    const title = counted(win.places.length, "cell");
    return h("span.chip", { ...watching, title }, dot, what, h("b", paid ? `+${win.amount}` : `worth ${win.amount}`));
  });
  return { reels, chips };
}
