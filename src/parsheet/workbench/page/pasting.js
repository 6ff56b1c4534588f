// Shows how the importer read some pasted cells, and changes the draft only when asked.
import { dialog, fill, h, sentence, toast } from "./dom.js";
import { fault } from "./job.js";
import { answer } from "./server.js";

const MOST_ROWS = 200;

/** A grid as it would be, with the cells that differ marked. */
function preview({ title, header, rows, stops, was }) {
  const [head, ...body] = header ? [header, ...rows] : rows;
  const [oldHead, ...oldBody] = was?.header ? [was.header, ...was.rows] : (was?.rows ?? [[]]);
  const line = (row, at) => {
    const old = stops ? oldBody[at] : oldBody.find(([name]) => name === row[0]);
    const differs = (cell, column) => cell !== (old?.[oldHead.indexOf(head[column])] ?? "");
    return h(
      "tr",
      row.map((cell, column) => h("td", { class: differs(cell, column) && "changed" }, cell)),
    );
  };
  const names = head.map((name) => h("th", name));
  const table = h("table", h("thead", h("tr", names)), h("tbody", body.slice(0, MOST_ROWS).map(line)));
  const rest = body.length > MOST_ROWS && h("p.note", `And ${body.length - MOST_ROWS} more rows.`);
  return h("section.part", h("h3", title), h("div.scroll.preview", { tabindex: 0 }, table), rest);
}

export async function offerPaste(draft, pasted) {
  if ((await draft.edits.settle()).length)
    return toast("First put right or discard the change that is not in the file.");
  const request = draft.request(pasted);
  const [outcome, apply] = [h("div.flow", h("p.empty", "Reading…")), h("button.primary", { disabled: true }, "Apply")];
  const cancel = h("button", { onclick: () => box.close() }, "Cancel");
  const box = dialog("Paste", outcome, h("div.buttons", cancel, apply));
  box.classList.add("wide");
  const { text, understood, cautions, grids, error } = await answer("paste", request);
  if (error) return fill(outcome, fault(error));
  const items = understood.map((each) => h("li", sentence(each)));
  const warned = cautions.map((each) => h("p.caution", sentence(each)));
  const same = text === request.text && h("p.note", "The game has all this already.");
  fill(outcome, h("div", h("h3", "Read as"), h("ul", items)), warned, same, grids.map(preview));
  apply.disabled = false;
  apply.focus({ preventScroll: true });
  apply.onclick = () => {
    box.close();
    if (request.text === draft.text) draft.change({ text });
    else toast("The game has changed meanwhile. Paste again.");
  };
}
