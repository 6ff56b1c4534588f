// Makes a game of spreadsheets that are dropped on the page or picked. A game file that is dropped just opens.
import { dialog, field, fill, h, select, sentence, toast } from "./dom.js";
import { openNew } from "./draft.js";
import { fault } from "./job.js";
import { answer } from "./server.js";

const KINDS = [["", "as found"], ["skip", "leave out"], "strips", "weights", "counts", "pays", "lines"];
const MOST_BYTES = 20e6;

export const encoded = (file) =>
  new Promise((resolve, reject) => {
    if (file.size > MOST_BYTES) throw new Error("That is more than 20 MB; give it to `parsheet` in a terminal.");
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, data: reader.result.replace(/^data:(.*,)?/, "") });
    reader.onerror = () => reject(new Error(`${file.name} cannot be read`));
    reader.readAsDataURL(file);
  });

export async function importFiles(picked) {
  const stem = picked[0].name.replace(/\.[^.]*$/, "");
  if (picked.reduce((sum, file) => sum + file.size, 0) > MOST_BYTES) throw new Error("That is more than 20 MB.");
  if (/\.ya?ml$/i.test(picked[0].name)) return openNew(stem, (await picked[0].text()).replace(/\r\n?/g, "\n"));
  const files = await Promise.all(picked.map(encoded));
  const answers = { kinds: {} };
  const [tables, outcome] = [h("ol.tables"), h("div", h("p.empty", "Reading…"))];
  const open = h("button.primary", { disabled: true }, "Open the game");
  let stopper;

  async function read() {
    stopper?.abort();
    const { signal } = (stopper = new AbortController());
    open.disabled = true;
    const made = await answer("import", { files, answers }, signal);
    if (signal.aborted) return;
    const kind = (at) => {
      const onchange = ({ target }) => {
        answers.kinds[at] = target.value || undefined;
        read();
      };
      return select(KINDS, answers.kinds[at], { "aria-label": `Table ${at}`, "data-key": `table ${at}`, onchange });
    };
    const list = (title, items) =>
      items?.length > 0 && [
        h("h3", title),
        h(
          "ul",
          items.map((e) => h("li", sentence(e))),
        ),
      ];
    if (made.tables)
      fill(
        tables,
        made.tables.map((text, at) => h("li", h("div", h("span", text), kind(at + 1)))),
      );
    fill(
      outcome,
      made.error && fault(made.error),
      list("Read as", made.done),
      list("To check or finish", made.assumed),
    );
    open.disabled = !made.text;
    open.onclick = () => openNew(answers.name || stem, made.text).catch((error) => toast(error.message));
  }

  const answered = (key, parsed = (control) => control.value.trim()) => ({
    oninput({ target }) {
      answers[key] = parsed(target);
      read();
    },
  });
  const symbols = ({ value }) => (value.trim() ? value.split(",").map((each) => each.trim()) : null);
  const guessed = { placeholder: "guessed", size: 8 };
  const options = h(
    "div.fields",
    field("Name", h("input", { ...answered("name"), placeholder: stem, size: 16 })),
    field("Rows", h("input", { ...answered("rows"), ...guessed, pattern: "\\d+" })),
    field("Stake", h("input", { ...answered("stake"), ...guessed })),
    field("Wilds", h("input", { ...answered("wilds", symbols), ...guessed })),
    field("Scatters", h("input", { ...answered("scatters", symbols), ...guessed })),
    field("Pays for", select([["", "guessed"], "line", "ways", "cluster", "count"], "", answered("pays"))),
    field(
      "Decimal mark",
      select(
        [
          ["", "guessed"],
          [".", "point"],
          [",", "comma"],
        ],
        "",
        answered("decimal"),
      ),
    ),
    field("Realign rows", h("input", { type: "checkbox", ...answered("realign", (box) => box.checked) })),
  );
  const box = dialog("Import spreadsheets", h("h3", "Tables"), tables, outcome, options, h("div.buttons", open));
  box.classList.add("wide");
  box.addEventListener("close", () => stopper.abort());
  await read();
}

/** What becomes of files that are dropped or picked. A game on the bench takes logs too. */
export const drops = { take: importFiles };

const take = (files) => files.length && drops.take([...files]).catch((error) => toast(error.message));

export function importButton() {
  const accept = ".xlsx,.xls,.ods,.csv,.tsv,.txt,.md,.yaml,.yml";
  const onchange = () => {
    take(picker.files);
    picker.value = "";
  };
  const picker = h("input", { type: "file", multiple: true, hidden: true, accept, onchange });
  return [
    h(
      "button",
      { onclick: () => picker.click(), title: "Or drop a workbook, or a log of play, on the page" },
      "Import",
    ),
    picker,
  ];
}

export function acceptDrops() {
  const handle = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop") take(event.dataTransfer.files);
  };
  for (const name of ["dragover", "dragleave", "drop"]) addEventListener(name, handle, true);
}
