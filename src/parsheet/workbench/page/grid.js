// A grid of text cells that works like a spreadsheet: arrows, Enter, and pasting a block of cells.
import { fill, h } from "./dom.js";

/**
 * `typed` is given all the rows at each key, and `entered` is told when a cell is left. `pasted` is given the text of
 * several cells and the focus. `undone` and `redone` are for Ctrl-Z outside the cell that is being typed in.
 */
export function grid(label, { typed, entered, pasted, undone, redone }) {
  const element = h("div.scroll");
  let [plan, was, rows, inputs, focus] = [null, null, [], [], [0, 0]];

  /** The same rows, all as wide, with an empty row below and for a pay table an empty column beside. */
  function padded(given) {
    const used = (row) => row.findLastIndex(Boolean) + 1;
    const width = plan.header?.length ?? Math.max(...given.map(used)) + 1;
    const kept = given.slice(0, given.findLastIndex(used) + 1);
    return [...kept, []].map((row) => Array.from({ length: width }, (_, at) => row[at] ?? ""));
  }

  function savedCell(row, column) {
    if (!was?.rows || (!plan.header && row === 0)) return rows[row][column];
    const byPlace = plan.stops || plan.numbers > 1;
    const old = byPlace ? was.rows[row] : was.rows.find(([name]) => name === rows[row][0]);
    return old?.[plan.header ? column : was.rows[0].indexOf(rows[0][column])] ?? "";
  }

  function build() {
    const held = element.contains(document.activeElement);
    const onfocus =
      (place) =>
      ({ target }) => {
        for (const each of element.querySelectorAll('[tabindex="0"]')) each.tabIndex = -1;
        [target.tabIndex, focus] = [0, place];
        target.select();
      };
    const plain = { size: 1, tabindex: -1, spellcheck: "false", autocomplete: "off" };
    const input = (row, column) => h("input", { ...plain, onfocus: onfocus([row, column]) });
    inputs = rows.map((cells, row) => cells.map((_, column) => input(row, column)));
    const cell = (each, column) => h("td", { class: column >= plan.numbers && "number" }, each);
    const line = (cells, row) =>
      h(
        "tr",
        { class: !plan.header && !row && "heading" },
        plan.stops && h("th", { scope: "row" }, row + 1),
        cells.map(cell),
      );
    const head =
      plan.header &&
      h(
        "thead",
        h(
          "tr",
          [...(plan.stops ? ["Stop"] : []), ...plan.header].map((name) => h("th", name)),
        ),
      );
    focus = [Math.min(focus[0], rows.length - 1), Math.min(focus[1], rows[0].length - 1)];
    const events = { onkeydown, onpaste, onchange: commit, oninput: () => typed(onScreen()) };
    if (element.firstChild) element.firstChild.onchange = null; // Taking away a cell that is being typed in would commit it.
    fill(
      element,
      h("table.grid", { role: "grid", "aria-label": label, ...events }, head, h("tbody", inputs.map(line))),
    );
    inputs[focus[0]][focus[1]].tabIndex = 0;
    return held;
  }

  function show(given) {
    const [before, active] = [rows, inputs[focus[0]]?.[focus[1]]];
    const typing = active === document.activeElement && active.value !== before[focus[0]][focus[1]];
    const typedSoFar = active?.value;
    rows = padded(given);
    const reshaped = rows.length !== before.length || rows[0].length !== before[0].length;
    const held = reshaped && build();
    const letters = rows[0].map((_, column) => Math.max(4, ...rows.map((row) => row[column].length)));
    for (const [row, cells] of inputs.entries()) {
      for (const [column, input] of cells.entries()) {
        if (input.value !== rows[row][column] && !(typing && input === active)) input.value = rows[row][column];
        const name = plan.stops || plan.numbers > 1 ? `row ${row + 1}` : (column && rows[row][0]) || `row ${row + 1}`;
        input.ariaLabel = `${name}, ${(plan.header ?? rows[0])[column] || "new column"}`;
        input.style.setProperty("--letters", `calc(${Math.min(letters[column], 32)}ch + 26px)`);
        input.classList.toggle("changed", rows[row][column] !== savedCell(row, column));
      }
    }
    if (held) inputs[focus[0]][focus[1]].focus();
    if (held && typing) inputs[focus[0]][focus[1]].value = typedSoFar;
  }

  const onScreen = () => inputs.map((cells) => cells.map((input) => input.value.trim()));

  function commit() {
    rows = onScreen();
    for (const [row, cells] of inputs.entries()) cells.forEach((input, column) => (input.value = rows[row][column]));
    show(rows);
    entered();
  }

  function onpaste(event) {
    const text = event.clipboardData.getData("text/plain");
    if (!/[\t\r\n]/.test(text.trim())) return;
    event.preventDefault();
    commit();
    pasted(text, focus);
  }

  function onkeydown(event) {
    const { key, target, shiftKey } = event;
    const [row, column] = focus;
    const command = (event.ctrlKey || event.metaKey) && key.toLowerCase();
    const isUndo = command === "z" && !shiftKey;
    if (command === "s") return commit();
    if (command === "z" || command === "y") event.preventDefault();
    if ((key === "Escape" || isUndo) && target.value !== rows[row][column]) {
      target.value = rows[row][column];
      target.select();
      typed(rows);
      return entered();
    }
    if (command === "z" || command === "y") return isUndo ? undone() : redone();
    const whole = target.selectionEnd - target.selectionStart === target.value.length;
    const sideways = {
      ArrowLeft: target.selectionEnd === 0,
      ArrowRight: target.selectionStart === target.value.length,
    };
    const move = {
      ArrowUp: [-1, 0],
      ArrowDown: [1, 0],
      ArrowLeft: [0, -1],
      ArrowRight: [0, 1],
      Enter: [shiftKey ? -1 : 1, 0],
    }[key];
    if (!move || event.isComposing || (key in sideways && (shiftKey || !(whole || sideways[key])))) return;
    event.preventDefault();
    commit();
    inputs[row + move[0]]?.[column + move[1]]?.focus();
  }

  return {
    element,
    /**
     * Show what the file has, or the rows that are `held` for it, and mark where the saved version differs. If it is
     * `undisturbed`, what is on screen stays, with any half-made row.
     */
    set(now, saved, held, undisturbed) {
      if (String(now.header) !== String(plan?.header)) [rows, inputs] = [[], []];
      [plan, was] = [now, saved];
      if (undisturbed && rows.length) return show(rows);
      for (const [row, cells] of inputs.entries()) cells.forEach((input, column) => (input.value = rows[row][column]));
      show(held ?? now.rows);
    },
  };
}
