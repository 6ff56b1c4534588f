// Saving the draft, and noticing that its file has changed.
import { dialog, field, fill, form, h, sentence, toast } from "./dom.js";
import { readFile, writeFile } from "./server.js";

export const stem = (game) =>
  game
    .split("/")
    .at(-1)
    .replace(/\.(ya?ml|json)$/i, "");

/** Refuses while something on screen is not in the text. */
async function whole(draft) {
  const [left] = await draft.edits.settle();
  const cause = left?.fault?.cause ?? "it is still being typed";
  if (left) throw new Error(`Not saved. ${left.title} has a change that is not in the file yet: ${cause}`);
}

async function write(draft, game) {
  await whole(draft);
  const { text } = draft;
  const stamp = game === draft.game ? draft.stamp : null;
  draft.markSaved(game, text, (await writeFile({ game, text, stamp, copyOf: draft.game })).stamp);
  const moved = Object.keys(draft.params).join(", ");
  toast(`Saved ${game}${moved && `, without the moved ${moved}. “Write to the file” puts that in.`}`);
}

/** Take the file as it now is. The editor's undo brings back what was there. */
export async function reload(draft) {
  const { text, stamp } = await readFile(draft.game);
  if (text === null) throw new Error(`${draft.game} is no longer on disk.`);
  draft.edits.discard(...Object.keys(draft.edits.pending));
  draft.change({ text });
  draft.markSaved(draft.game, text, stamp);
}

/** Ask for a name. A copy goes beside the original, so that the paths in it still hold. */
function saveAs(draft, why, ...more) {
  const beside = draft.game.replace(/[^/]*$/, "");
  const value = draft.builtIn ? `my-${draft.game}.yaml` : `${stem(draft.game)}${draft.onDisk ? "-copy" : ""}.yaml`;
  const name = h("input", { value, required: true, pattern: "[^\\/\\\\]+", title: "A name, with no folder", size: 28 });
  const trouble = h("div");
  const submit = () =>
    write(draft, beside + name.value.trim().replace(/(\.ya?ml)?$/i, (ending) => ending || ".yaml")).then(
      () => box.close(),
      (error) => fill(trouble, h("p.fault", { role: "alert" }, sentence(error.message))),
    );
  const asked = form(submit, field("File name", name), h("button.primary", "Save"));
  const box = dialog(draft.onDisk ? "Save a copy" : "Save the game", h("p", sentence(why)), asked, trouble, more);
  return box;
}

export async function save(draft) {
  try {
    await whole(draft);
    if (draft.builtIn) return saveAs(draft, `A built-in game stays as it is. Your copy goes in ${draft.folder}.`);
    if (!draft.onDisk) return saveAs(draft, `It goes in ${draft.folder}.`);
    await write(draft, draft.game);
  } catch (error) {
    if (error.status !== 409) return toast(error.message.replace(/^(Not saved\. )?/, "Not saved. "));
    const theirs = h(
      "button",
      { onclick: () => reload(draft).then(() => box.close()) },
      "Load the file on disk instead",
    );
    const box = saveAs(
      draft,
      `${error.message}, so it was not overwritten. Keep your version under another name.`,
      theirs,
    );
  }
}

/** Follow a file that another program changed, unless that would lose an edit. */
export async function followDisk(draft) {
  const before = draft.stamp;
  const file = draft.builtIn || !draft.onDisk ? null : await readFile(draft.game).catch(() => null);
  if (!file?.stamp || file.stamp === before || draft.stamp !== before) return;
  if (draft.unsaved) return toast(`${draft.game} has changed on disk. Saving will not overwrite it.`);
  draft.change({ text: file.text });
  draft.markSaved(draft.game, file.text, file.stamp);
  toast(`${draft.game} changed on disk, and was loaded again.`);
}
