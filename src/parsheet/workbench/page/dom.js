// Builds the page. Text only ever goes in as text nodes, so nothing in a game file can become markup.

function filled(element, classes, parts) {
  if (classes.length) element.setAttribute("class", classes.join(" "));
  const attributes = parts[0]?.constructor === Object ? parts.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (name === "class")
      element.classList.add(
        ...String(value || "")
          .split(" ")
          .filter(Boolean),
      );
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(parts));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** An element: `h("p.note", {title: "..."}, "text", child, [more])`. Null and false children are left out. */
export function h(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  return filled(document.createElement(tag), classes, parts);
}

export function svg(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, parts);
}

/** Replace an element's children. The focus goes to the new element with the same `data-key`. */
export function fill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...present(children));
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

export const field = (name, control) => h("label.field", h("span", name), control);

/** `options` are values, or pairs of a value and its name. */
export function select(options, chosen, attributes = {}) {
  const pairs = options.map((each) => (Array.isArray(each) ? each : [each, each]));
  return h(
    "select",
    attributes,
    pairs.map(([value, name]) => h("option", { value, selected: value === chosen }, name)),
  );
}

export function form(onsubmit, ...children) {
  const submit = (event) => {
    event.preventDefault();
    onsubmit();
  };
  return h("form.fields", { onsubmit: submit }, children);
}

/** A message of the server's, as a sentence whose `quoted code` is set as code. */
export function sentence(text) {
  const capital = /^[a-z]+ /.test(text) ? text[0].toUpperCase() + text.slice(1) : text;
  return capital.split(/`([^`]+)`/).map((piece, at) => (at % 2 ? h("code", piece) : piece));
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Download a file that came in base 64. Gives a link that does so again. */
export function download(name, encoded) {
  const bytes = Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  const link = h("a", { download: name, href }, name);
  link.click();
  return link;
}

export const cautions = (warnings) => warnings.map((each) => h("p.caution", sentence(each.cause)));

let toastTimer;

export function toast(text) {
  fill(document.querySelector("#toast"), h("p", sentence(text)));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(document.querySelector("#toast")), 6000);
}

/** Show a modal dialog, which removes itself once closed. */
export function dialog(title, ...children) {
  const close = h("button.quiet", { type: "button", "aria-label": "Close", onclick: () => box.close() }, "✕");
  const box = h("dialog", { "aria-label": title, onclose: () => box.remove() }, h("h2", title), children, close);
  document.body.append(box);
  box.showModal();
  return box;
}
