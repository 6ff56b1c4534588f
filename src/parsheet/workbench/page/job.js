// Work that the user starts: a form, a button that turns into Stop, a progress bar, and a place for what comes back.
import { fill, form, h, sentence } from "./dom.js";
import { work } from "./server.js";

export const fault = ({ cause, line }) => h("p.fault", { role: "alert" }, line && `Line ${line}: `, sentence(cause));

/** Show how far some work has got; with no total, only that it is going on. */
export function showProgress(bar, progress) {
  if (progress?.total) bar.value = progress.done / progress.total;
  else bar.removeAttribute("value");
}

/**
 * `request` gives what the task is told beside the draft, or throws. `listener` is called at each start with an empty
 * place for the results, and gives the function that hears the messages. Results never outlast the next start, and are
 * dimmed once the game or a field has changed.
 */
export function job(draft, { task, verb, about, fields, request, listener }) {
  const button = h("button.primary", verb);
  const bar = h("progress", { "aria-label": verb });
  const doing = h("span", { role: "status" });
  const status = h("div.working", { hidden: true }, bar, doing);
  const trouble = h("div");
  const shelf = h("div.flow", about && h("p.empty", sentence(about)));
  let stopper;
  let results;

  function running(now) {
    stopper?.abort();
    stopper = now ? new AbortController() : null;
    button.textContent = now ? "Stop" : verb;
    status.hidden = !now;
  }

  function stop(why = "Stopped") {
    if (!stopper) return;
    running(false);
    const kept = results.childElementCount ? " before the end. This is how far it had got." : ", with no result.";
    fill(trouble, h("p.caution", { role: "status" }, why + kept));
  }

  function outdate(why) {
    if (!results?.childElementCount || results.inert) return;
    results.inert = true;
    results.classList.add("stale");
    fill(shelf, h("p.note.outdated", why), results);
  }

  async function start() {
    running(true);
    const { signal } = stopper;
    fill(shelf, (results = h("div.flow")));
    fill(trouble);
    fill(doing, "Starting");
    showProgress(bar);
    const heard = listener(results);
    const hear = ({ progress, error, ...message }) => {
      if (progress) {
        showProgress(bar, progress);
        fill(doing, sentence(`${progress.task} `));
      } else if (error) {
        fill(trouble, fault(error));
        outdate("This is how far it had got.");
      } else heard(message);
    };
    try {
      await work(typeof task === "string" ? task : task(), draft.request(request()), hear, signal);
    } catch (error) {
      hear({ error: { cause: error.message } });
    }
    if (!signal.aborted) running(false);
  }

  /** Start once the grids and forms are in the text. */
  async function asked() {
    if (stopper) return stop();
    const [left] = await draft.edits.settle();
    if (!left) return start();
    outdate("The game has changed since this was worked out.");
    fill(trouble, fault({ cause: `${left.title} has a change that is not in the file yet.` }));
  }

  draft.addEventListener("change", () => {
    fill(trouble);
    stop("Stopped by an edit");
    outdate("The game has changed since this was worked out.");
  });
  const settings = form(asked, fields, button);
  settings.addEventListener("input", () => stopper || outdate("This was worked out for other settings."));
  return {
    element: h("div.padded", settings, status, trouble, shelf),
    start: asked,
    stop: () => stop(),
    /** Show something else in place of the results. */
    replace(...children) {
      results = null;
      fill(shelf, children);
    },
  };
}
