// A log of play that is dropped on a game: its windows give reels, and its wins an audit.
import { cautions, dialog, field, fill, h, select } from "./dom.js";
import { openNew } from "./draft.js";
import { encoded, importFiles } from "./importing.js";
import { job } from "./job.js";
import { part } from "./parts.js";
import { stem } from "./saving.js";
import { answer } from "./server.js";

/** Whatever is no log is imported. */
export async function takeLog(draft, files) {
  if (files.length > 1 || /\.ya?ml$/i.test(files[0].name)) return importFiles(files);
  const file = await encoded(files[0]);
  const { kind, error } = await answer("log-kind", draft.request({ file }));
  if (error) throw new Error(error.cause);
  if (kind === "import") return importFiles(files);
  const uses = [
    ["infer", "Infer the reels"],
    ["audit", "Audit its wins"],
  ];
  const guessed = () => h("input", { placeholder: "guessed", size: 10 });
  const [use, paid, staked] = [select(uses, kind), guessed(), guessed()];
  const mark = select([["", "guessed"], ".", ","]);
  const forAudit = [field("Column of wins", paid), field("Column of stakes", staked), field("Decimal mark", mark)];
  const offer = () => forAudit.forEach((each) => (each.hidden = use.value !== "audit"));
  use.addEventListener("change", offer);
  offer();
  const listener =
    (results) =>
    ({ agrees, verdict, text, parts, warnings }) => {
      const open = () => {
        box.close();
        draft.change({ text });
      };
      const beside = () => openNew(`${stem(draft.game)} inferred`, text);
      const takers = [
        h("button", { onclick: beside }, "Open as a new game"),
        h("button.primary", { onclick: open }, "Put the reels in the editor"),
      ];
      fill(
        results,
        h("p.verdict", { class: agrees && "agrees" }, verdict),
        text && h("div.buttons", takers),
        cautions(warnings),
        parts.map((each) => part(each, undefined, true)),
      );
    };
  const made = job(draft, {
    task: () => use.value,
    verb: "Read the log",
    fields: [field("Use", use), forAudit],
    request: () => ({ file, paid_column: paid.value.trim(), staked_column: staked.value.trim(), decimal: mark.value }),
    listener,
  });
  const instead = () => {
    box.close();
    importFiles(files);
  };
  const box = dialog(file.name, made.element, h("button", { onclick: instead }, "This is no log: import it"));
  box.classList.add("wide");
  box.addEventListener("close", made.stop);
  made.start();
}
