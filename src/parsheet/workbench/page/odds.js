// Keeps the analysis of the draft going, and that of the saved version to hold it against.
import { answer, work } from "./server.js";

const TYPING_PAUSE = 30;

/** One analysis, whose fields fill as its messages come. */
class Analysis {
  others = new Map();
  warnings = [];
  stopper = new AbortController();

  constructor(request, changed) {
    this.key = JSON.stringify(request);
    const heard = ({ other, ...message }) => {
      if (other !== undefined) this.others.set(other, message);
      else Object.assign(this, { progress: null }, message, message.figures && { warnings: message.figures.warnings });
      changed(Boolean(message.progress));
    };
    work("figures", request, heard, this.stopper.signal).then(() => heard({ done: true }));
  }
}

/** Has the `current` analysis and the `saved` one. Sends "update" when either moves on, or "progress". */
export class Odds extends EventTarget {
  #timer;

  constructor(draft) {
    super();
    this.draft = draft;
    draft.addEventListener("change", ({ detail }) => this.#outdated(detail.typed ? TYPING_PAUSE : 0));
    draft.addEventListener("saved", () => this.#outdated(0));
    this.#start();
  }

  /** Start again if a file that the game names has changed, or the last try came to nothing. */
  async recheck() {
    const { current } = this;
    if (!current || !(current.loaded || current.done)) return;
    const { loaded, error } = await answer("stamp", this.draft.request());
    if (current === this.current && !error?.limit && (loaded !== current.loaded || current.error?.lost)) this.restart();
  }

  restart() {
    for (const each of [this.current, this.saved]) each?.stopper.abort();
    this.current = this.saved = null;
    this.draft.change({});
  }

  #outdated(pause) {
    const keys = [this.draft.request(), this.#savedRequest].map((request) => JSON.stringify(request));
    const running = [this.current, this.saved].filter(Boolean);
    [this.current, this.saved] = keys.map((key) => running.find((each) => each.key === key));
    for (const each of running) if (!keys.includes(each.key)) each.stopper.abort();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#start(), pause);
    this.dispatchEvent(new Event("update"));
  }

  get #savedRequest() {
    return this.draft.request({ text: this.draft.saved });
  }

  #start() {
    this.current ??= new Analysis(this.draft.request(), (slight) => this.#moved(slight));
    if (this.draft.text === this.draft.saved) this.saved = this.current;
    this.dispatchEvent(new Event("update"));
  }

  #moved(slight) {
    // The saved version waits for the draft's first figure, so as not to slow it.
    if (this.current?.figures) this.saved ??= new Analysis(this.#savedRequest, (each) => this.#moved(each));
    this.dispatchEvent(new Event(slight ? "progress" : "update"));
  }
}
