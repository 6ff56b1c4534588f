// The game on the bench: its text, the version that was saved, and where its controls stand.
// The browser keeps its unsaved edits as a record. A page changes or removes a record only while that is as the page last
// saw it, and writes its own edits anew if another page has taken them away. So no tab can undo another's work.
import { Edits } from "./edits.js";
import { readFile } from "./server.js";
import { draftKey, draftsOf, freshKey, recall, remember } from "./storage.js";

export const address = (game) => `/?${new URLSearchParams({ game })}`;

/** Open some text as a game that is not saved yet, under a name like `wanted` that nothing has. */
export async function openNew(wanted, text) {
  const stem =
    wanted
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, "-")
      .replace(/^-|-$/g, "")
      .slice(0, 60) || "game";
  for (let number = 1; ; number++) {
    const game = `${stem}${number > 1 ? `-${number}` : ""}.yaml`;
    const file = await readFile(game);
    if (file.text !== null || draftsOf(file.folder, game).length) continue;
    if (!remember(freshKey(file.folder, game), { text, saved: text, stamp: null, at: Date.now() })) {
      throw new Error("The browser has no room to keep this game.");
    }
    return location.assign(address(game));
  }
}

const contentOf = (record) => record && JSON.stringify([record.text, record.pending ?? {}]);

/** Sends "change" when what is analysed changes, "saved" when the file does, and "kept" when a record may have. */
export class Draft extends EventTarget {
  edits = new Edits(this);
  #key;
  /** The record's content, as this page last read or wrote it. */
  #seen;
  /** Whether the edits were made in this tab, and not only opened in it. */
  #own = false;
  #away = false;
  /** That of the file when it held `saved`. `stamp` is that of the version which the edits began from. */
  #savedStamp;

  static async open(game) {
    const file = await readFile(game);
    if (file.text === null && !draftsOf(file.folder, game).length) throw new Error(`The folder has no ${game}.`);
    return new Draft(game, file);
  }

  constructor(game, { text, stamp, folder, builtIn }) {
    super();
    const query = new URLSearchParams(location.search);
    const params = [...query].filter(([name]) => name.startsWith("set.")).map(([name, to]) => [name.slice(4), to]);
    Object.assign(this, { game, text, saved: text, stamp, folder, builtIn, onDisk: text !== null });
    Object.assign(this, { variant: query.get("variant"), play: query.get("play"), params: Object.fromEntries(params) });
    this.#savedStamp = stamp;
    this.#adopt(this.#latest());
    this.keep(false);
    addEventListener("storage", () => this.#away || this.#noticeOthers());
    addEventListener("pagehide", () => {
      this.#noticeOthers();
      this.#away = true;
    });
    addEventListener("pageshow", ({ persisted }) => {
      this.#away = false;
      if (persisted && !this.atRisk) this.show(this.#latest());
    });
  }

  get unsaved() {
    return this.text !== this.saved || !this.onDisk || this.edits.waiting;
  }

  /** The game's other unsaved versions. */
  get others() {
    const known = [this.#seen, contentOf({ text: this.saved })];
    return draftsOf(this.folder, this.game).filter((each) => !known.includes(contentOf(each)));
  }

  /** What a task is told. */
  request(more = {}) {
    const { game, text, variant, params, play } = this;
    return { game, text, variant, params, play, ...more };
  }

  /** Set any of `text`, `variant`, `params` and `play`. `typed` says that more is likely to follow at once. */
  change(values, typed = false) {
    const edited = "text" in values && values.text !== this.text;
    Object.assign(this, values);
    this.keep(edited);
    this.dispatchEvent(new CustomEvent("change", { detail: { typed } }));
  }

  /** Take up a record, or with none the saved version. The record that was on the bench stays. */
  show(record) {
    if (!record && !this.onDisk) return location.reload();
    this.#adopt(record);
    this.change({});
    this.dispatchEvent(new Event("replaced"));
    this.edits.settle();
  }

  /** Take note that the file `game` now holds `saved`. */
  markSaved(game, saved, stamp) {
    const renamed = game !== this.game;
    if (renamed) this.#forget();
    this.#savedStamp = stamp;
    Object.assign(this, { game, saved, stamp, onDisk: true, builtIn: this.builtIn && !renamed });
    this.keep(false);
    this.dispatchEvent(new Event("saved"));
    if (renamed) this.change({});
  }

  discard() {
    this.#forget();
    location.assign("/");
  }

  /** Bring the record and the address up to date. */
  keep(edited = true) {
    const { game, text, saved, stamp, variant, play } = this;
    const record = { text, saved, stamp, pending: this.edits.pending, at: Date.now() };
    if (!this.unsaved) this.#forget();
    else if (edited || this.#own) {
      if (!this.#intact) this.#key = freshKey(this.folder, game);
      this.atRisk = !remember(this.#key, record);
      [this.#seen, this.#own] = [contentOf(recall(this.#key)), true];
      remember(this.#tabKey, this.#key, "sessionStorage");
    }
    const params = Object.entries(this.params).map(([name, value]) => [`set.${name}`, value]);
    const given = [...Object.entries({ game, variant, play }), ...params].filter(([, value]) => value !== null);
    const search = `?${new URLSearchParams(given)}`;
    if (search !== location.search) history.replaceState(null, "", search);
    // A page that always listens for this may be kept out of the back/forward cache.
    window.onbeforeunload = this.atRisk ? (event) => event.preventDefault() : null;
    this.dispatchEvent(new Event("kept"));
  }

  get #tabKey() {
    return `tab ${draftKey(this.folder, this.game)}`;
  }

  get #intact() {
    return Boolean(this.#seen) && contentOf(recall(this.#key)) === this.#seen;
  }

  /** This tab's record, or else the newest. */
  #latest() {
    const [all, key] = [draftsOf(this.folder, this.game), recall(this.#tabKey, "sessionStorage")];
    return all.find((each) => each.key === key) ?? all[0];
  }

  #adopt(record) {
    [this.#key, this.#seen] = [record?.key, contentOf(record)];
    this.#own = Boolean(record) && record.key === recall(this.#tabKey, "sessionStorage");
    this.edits.pending = record?.pending ?? {};
    this.text = record?.text ?? this.saved;
    this.saved ??= record.saved;
    this.stamp = record && record.text !== this.saved ? record.stamp : this.#savedStamp;
  }

  #forget() {
    if (this.#intact) remember(this.#key, null);
    [this.#key, this.#seen, this.#own, this.atRisk] = [null, null, false, false];
  }

  #noticeOthers() {
    if (this.#own && !this.#intact) this.keep();
    else this.dispatchEvent(new Event("kept"));
  }
}
