// Changes made in grids and forms, on their way into the draft's text. The server writes them in, so one may have to
// wait, or be refused. Until then it is pending: the browser keeps it, and nothing can be saved without it.
import { answer } from "./server.js";

/** Sends "settled" once each pending change has been tried. */
export class Edits extends EventTarget {
  /** By the control's id: its `title`, its `task`, the `request`, and the `fault` of its last try. */
  pending = {};
  /** By a grid's id: the rows that the text has for it, which a change must start from. */
  bases = new Map();
  #tries = Promise.resolve();

  constructor(draft) {
    super();
    this.draft = draft;
  }

  get waiting() {
    return Object.keys(this.pending).length > 0;
  }

  /** Take note of what a control holds now. */
  hold(id, title, task, request) {
    const base = this.pending[id]?.request.base ?? this.bases.get(id);
    this.pending[id] = { title, task, request: { ...request, base, variant: this.draft.variant } };
    this.draft.keep();
  }

  drop(...ids) {
    for (const id of ids) delete this.pending[id];
    this.draft.keep(false);
  }

  /** Drop some changes, and have their controls show the text again. */
  discard(...ids) {
    this.drop(...ids);
    this.draft.dispatchEvent(new Event("replaced"));
    this.dispatchEvent(new Event("settled"));
  }

  /** Write the changes in, one after another. Gives those that are left. */
  settle() {
    return (this.#tries = this.#tries.then(async () => {
      if (!this.waiting) return [];
      for (const id of Object.keys(this.pending)) await this.#try(id);
      this.dispatchEvent(new Event("settled"));
      return Object.values(this.pending);
    }));
  }

  async #try(id) {
    const edit = this.pending[id];
    if (!edit) return;
    const request = this.draft.request(edit.request);
    const { text, base, error } = await answer(edit.task, request);
    if (!this.pending[id]) return;
    if (request.text !== this.draft.text) return this.#try(id);
    if (text === undefined) {
      edit.fault = error ?? { cause: "the server gave no answer", limit: true };
      return;
    }
    this.bases.set(id, base);
    if (this.pending[id] === edit) delete this.pending[id];
    else this.pending[id].request.base = base;
    this.draft.change({ text });
  }
}
