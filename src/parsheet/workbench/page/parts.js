// Figures, tables and charts, each figure with its change from the saved version where there is one.
import { chart } from "./chart.js";
import { h, sentence } from "./dom.js";

const textOf = (cell) => cell.text ?? cell;

export const figure = (cell) => [textOf(cell), cell.spread && h("span.spread", ` ${cell.spread}`)];

/** How a cell differs from what it was: in points for a percentage, and to no more digits than both have. */
export function change(cell, was) {
  if (cell?.value == null || was?.value == null || cell.percent !== was.percent || cell.value === was.value)
    return null;
  const by = cell.value - was.value;
  const rough = [cell, was].some((each) => each.grade === "simulated");
  const margin = cell.margin === null || was.margin === null ? Infinity : cell.margin + was.margin;
  if (Math.abs(by) <= margin) return null;
  const size = Math.abs(by) * (cell.percent ? 100 : 1);
  const places = (rough ? Math.min : Math.max)(cell.places ?? 4, was.places ?? 4);
  const digits = { minimumFractionDigits: places, maximumFractionDigits: places };
  const text = size < 10 ** -places / 2 || size >= 1e15 ? size.toExponential(1) : size.toLocaleString("en", digits);
  const title = `${cell.percent ? "In points. " : ""}The saved version has ${was.text}`;
  return h("span.change", { class: by > 0 ? "up" : "down", title }, `${rough ? "≈" : ""}${by > 0 ? "+" : "−"}${text}`);
}

/** A figure's grade as a badge, and what backs it up. */
export function grade({ grade, backing }) {
  return [grade && h("span.badge", { class: grade }, grade), backing && h("span.how", backing)];
}

/** A large figure. `was` is the same in the saved version. */
export function hero(headline, was, stale) {
  return h(
    "div.hero",
    { class: stale && "stale" },
    h("span.name", headline.name),
    h(
      "div.line",
      h("output", { "aria-label": headline.name }, figure(headline.cell)),
      change(headline.cell, was?.cell),
    ),
    h("div.graded", grade(headline)),
  );
}

export function card(headline, was, stale) {
  const { name, cell, oneIn, how } = headline;
  const below = [cell.grade ?? how, oneIn && `1 in ${textOf(oneIn)}`].filter(Boolean).join(" · ");
  return h(
    "div.card",
    { class: stale && "stale", title: how },
    h("span.name", name),
    h("b", figure(cell)),
    h("small", change(cell, was?.cell), below),
  );
}

/** The rows of a table by what names them, leaving out those that share a name. */
function byName(rows) {
  const named = Map.groupBy(rows, rowName);
  return (row) => (named.get(rowName(row))?.length === 1 ? named.get(rowName(row))[0] : null);
}

const rowName = (row) => JSON.stringify([textOf(row[0]), ...row.filter((cell) => cell && typeof cell === "string")]);

export function table({ header, rows, total = [] }, was) {
  const before = byName(was ? [...was.rows, ...(was.total?.length ? [was.total] : [])] : []);
  const right = header.map((_, at) => rows.some((row) => typeof row[at] !== "string") && "right");
  const line = (row) =>
    h(
      "tr",
      row.map((cell, at) => {
        const old = before(row)?.[was.header.indexOf(header[at])];
        return h("td", { class: right[at] }, figure(cell), change(cell, old));
      }),
    );
  const head = h(
    "tr",
    header.map((name, at) => h("th", { scope: "col", class: right[at] }, name)),
  );
  const whole = h("table", h("thead", head), h("tbody", rows.map(line)), total.length > 0 && h("tfoot", line(total)));
  return h("div.scroll", { tabindex: 0 }, whole);
}

function bars(part, was) {
  const valued = (each) => new Map(each?.along.map((name, at) => [textOf(name), Object.values(each.series)[0][at]]));
  const [now, before] = [valued(part), valued(was)];
  const sizes = [...now.values(), ...before.values()].map((cell) => Math.abs(cell.value)).filter(Boolean);
  const [least, most] = [Math.min(...sizes) / 3, Math.max(...sizes)];
  const share = (size) =>
    part.logarithmic && size ? Math.log(size / least) / Math.log(most / least) : size / most || 0;
  const length = (cell) => `${100 * share(Math.abs(cell.value))}%`;
  const rows = [...now].map(([name, cell]) => {
    const moved = change(cell, before.get(name));
    const bar = h("i", { class: cell.value < 0 && "negative", style: `width: ${length(cell)}` });
    const mark = moved && h("u", { style: `left: ${length(before.get(name))}` });
    const track = h("td.track", { "aria-hidden": true }, h("div", bar, mark));
    return h("tr", h("th", { scope: "row" }, name), track, h("td.right", figure(cell)), h("td.right", moved));
  });
  return h("table.bars", { "aria-label": part.title }, h("tbody", rows));
}

function curves(part, was) {
  const points = (each, name) => each.series[name].map((cell, at) => [each.along[at].value, cell.value]);
  const lines = Object.keys(part.series).map((name, at) => ({ name, points: points(part, name), look: `series${at}` }));
  const [first] = Object.keys(part.series);
  if (was?.series[first]) {
    lines[0].name = "Now";
    lines.unshift({ name: "Saved version", points: points(was, first), look: "guide" });
  }
  return chart({
    title: part.title,
    across: part.axes[0],
    upward: part.axes[1],
    percent: part.series[first][0].percent,
    zero: true,
    lines,
  });
}

const opened = new Set();

/** Something that folds away, and stays as it was left when the figures are drawn again. */
export function folded(title, aside, ...children) {
  const ontoggle = ({ target }) => (target.open ? opened.add(title) : opened.delete(title));
  const summary = h("summary", { "data-key": title }, title, h("small", aside));
  return h("details", { open: opened.has(title), ontoggle }, summary, children);
}

/** A chart, a remark, or a table, which is folded unless it is `open`. */
export function part(given, was, open) {
  const note = (given.note ?? "").split("\n").map((line) => line && h("p.note", sentence(line)));
  if (given.kind === "table" && !open) return folded(given.title, given.grades, table(given, was), note);
  const body = { table, bars, lines: curves }[given.kind]?.(given, was);
  return h("section.part", h("h3", given.title, h("small", given.grades)), body, note);
}
