// The games of the folder, and the built-in ones.
import { counted, fill, h, toast } from "./dom.js";
import { address } from "./draft.js";
import { importButton } from "./importing.js";
import { work } from "./server.js";
import { unsaved } from "./storage.js";
import { chooseTemplate } from "./templates.js";

const KINDS = { slot: "Slots", dice: "Dice, wheels and throws", cards: "Cards and balls", race: "Races" };
const EMBLEMS = { slot: "777", dice: "⚄", cards: "♠", race: "⚑" };

function card({ game, name, about, kind, plays, variants, fault }, edited) {
  const facts = [game, plays > 1 && counted(plays, "play"), variants && counted(variants, "variant")].filter(Boolean);
  return h(
    "a.game",
    { href: address(game) },
    h("span.emblem", { class: kind, "aria-hidden": true }, EMBLEMS[kind] ?? "…"),
    h("b", name),
    h("small", facts.join(" · "), edited.includes(game) && h("span.badge.simulated", "unsaved")),
    (fault || about) && h("p", { class: fault && "faulty" }, fault || about),
  );
}

export async function showGallery(main) {
  const found = { builtIn: [], own: null };
  const shelves = h("div");
  const search = h("input", { type: "search", placeholder: "Find a game", "aria-label": "Find a game", oninput: show });
  const lead = h("div.lead", h("h1", "Edit a game, watch its odds move, play it"), search);
  fill(
    document.querySelector("#actions"),
    importButton(),
    h("button.primary", { onclick: chooseTemplate }, "New game"),
  );
  fill(main, h("div.gallery", lead, shelves));

  function show() {
    const edited = unsaved(found.folder);
    const listed = [...found.builtIn, ...(found.own ?? [])].map((each) => each.game);
    const drafts = edited.filter((game) => found.own && !listed.includes(game)).map((game) => ({ game, name: game }));
    const own = [...(found.own ?? []), ...drafts];
    const builtIn = found.builtIn.toSorted((one, other) => other.sourced - one.sourced);
    const wanted = search.value.trim().toLowerCase();
    const fits = (each) => `${each.game} ${each.name} ${each.about}`.toLowerCase().includes(wanted);
    const shelf = (title, aside, games) =>
      games.some(fits) &&
      h(
        "section",
        h("h2", title, h("small", aside)),
        h(
          "div.shelf",
          games.filter(fits).map((e) => card(e, edited)),
        ),
      );
    const empty = "No game files here yet. Change a built-in game and save a copy, or drop a workbook on this page.";
    fill(
      shelves,
      shelf("In this folder", found.folder, own),
      found.own &&
        !own.length &&
        !wanted &&
        h("section", h("h2", "In this folder", h("small", found.folder)), h("p.empty", empty)),
      found.leftOut > 0 &&
        h("p.note", `${counted(found.leftOut, "more file")} could be opened with parsheet serve FILE.`),
      Object.entries(KINDS).map(([kind, title]) =>
        shelf(
          title,
          "built in",
          builtIn.filter((e) => e.kind === kind),
        ),
      ),
      found.own && ![...own, ...found.builtIn].some(fits) && h("p.empty", "No game matches."),
    );
  }

  const read = () =>
    work("gallery", {}, (message) => {
      if (message.error) toast(message.error.cause);
      Object.assign(found, message.games ? { [message.builtIn ? "builtIn" : "own"]: message.games } : message);
      show();
    });
  addEventListener("pageshow", ({ persisted }) => persisted && read());
  await read();
}
