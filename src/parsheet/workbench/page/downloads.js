// What is made of the draft to take away: its PAR sheet, and the files for a game server.
import { cautions, counted, dialog, download, field, fill, h, select } from "./dom.js";
import { job } from "./job.js";
import { part } from "./parts.js";
import { stem } from "./saving.js";

export function parSheet(draft) {
  const kind = select([
    ["html", "A page to read or print"],
    ["xlsx", "A workbook with formulas"],
  ]);
  const listener = (results) => {
    const name = `${stem(draft.game)}-par-sheet.${kind.value}`;
    return ({ file, agrees }) => {
      const doubt = !agrees && h("p.fault", "Its simulation disagrees with its analysis; the sheet says where.");
      fill(results, h("p.verdict.agrees", "Downloaded ", download(name, file)), doubt);
    };
  };
  const about = "Every play of the game as it stands here, with a simulation that checks the figures.";
  const request = () => ({ form: kind.value });
  const made = job(draft, { task: "report", verb: "Download", about, fields: field("Form", kind), request, listener });
  dialog("PAR sheet", made.element).addEventListener("close", made.stop);
}

export function upload(draft) {
  const books = h("input", { type: "number", min: 1, value: 100000, required: true, style: "width: 8em" });
  const events = select([
    ["sdk", "Those of Stake's web SDK"],
    ["plain", "Plain"],
  ]);
  const listener =
    (results) =>
    ({ file, failed, parts, warnings }) => {
      const checks = failed ? `It fails ${counted(failed, "check")}.` : "It passes every check.";
      const link = download(`${stem(draft.game)}-upload.zip`, file);
      fill(
        results,
        h("p.verdict", { class: !failed && "agrees" }, "Downloaded ", link, `. ${checks}`),
        cautions(warnings),
        parts.map((each) => part(each, undefined, true)),
        h("p.note", "These checks are no approval and no certification."),
      );
    };
  const made = job(draft, {
    task: "upload",
    verb: "Download",
    about:
      "The index, tables and books that Stake Engine takes, as one archive, checked against its rules for approval.",
    fields: [field("Books", books), field("Events", events)],
    request: () => ({ books: books.value, events: events.value }),
    listener,
  });
  const box = dialog("Upload for Stake Engine", made.element);
  box.classList.add("wide");
  box.addEventListener("close", made.stop);
}
