// What the browser keeps: the theme, and edits that are not saved.

/** `store` is "localStorage", or "sessionStorage" for this tab alone. */
export function recall(key, store = "localStorage") {
  try {
    return JSON.parse(window[store].getItem(key));
  } catch {
    return null;
  }
}

/** Keep a value, or with null forget it. False if the browser has no room. */
export function remember(key, value, store = "localStorage") {
  try {
    if (value === null) window[store].removeItem(key);
    else window[store].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

function keysFrom(start) {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(start));
  } catch {
    return [];
  }
}

/** A game may have several drafts, as from two tabs. Their keys are this, and this with a further line. */
export const draftKey = (folder, game) => `draft\n${folder}\n${game}`;

export const freshKey = (folder, game) => `${draftKey(folder, game)}\n${crypto.randomUUID()}`;

/** A game's drafts with their keys, the newest first. */
export function draftsOf(folder, game) {
  const first = draftKey(folder, game);
  return keysFrom(first)
    .filter((key) => key === first || key.startsWith(`${first}\n`))
    .map((key) => ({ ...recall(key), key }))
    .filter((each) => typeof each.text === "string")
    .sort((one, other) => (other.at ?? 0) - (one.at ?? 0));
}

/** The games of a folder that have unsaved edits. */
export function unsaved(folder) {
  const start = draftKey(folder, "");
  return [...new Set(keysFrom(start).map((key) => key.slice(start.length).split("\n")[0]))];
}
