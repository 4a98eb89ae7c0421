// Builds elements. Strings only ever become text nodes, so no name can turn into markup.

/** `h("p.note", {role: "status"}, "text")`; the attributes may be left out. */
export function h(tagAndClasses, ...children) {
  const [tag, ...classes] = tagAndClasses.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else setAttribute(element, name, value);
  }
  return fill(element, ...children);
}

/** An element of a drawing. */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) setAttribute(element, name, value);
  return fill(element, ...children);
}

export function setAttribute(element, name, value) {
  if (value === false || value == null) element.removeAttribute(name);
  else element.setAttribute(name, value === true ? "" : value);
}

/** Replaces the children, leaving out those that are false, null or empty. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(2).filter((child) => child || child === 0));
  return element;
}

/** Leaves equal text alone, so that a screen reader does not say it again. */
export function setText(element, text) {
  if (element.textContent !== String(text)) element.textContent = text;
}

/** Calls `draw` only when its arguments differ from last time, which keeps focus and scrolling. */
export function whenChanged(draw) {
  let last;
  return (...values) => {
    const now = JSON.stringify(values);
    if (now === last) return;
    last = now;
    draw(...values);
  };
}

const DOUBLE_TAP_MS = 600;

/** The second of two quick taps in `group` would land on whatever has taken the first one's place. */
export async function ignoringDoubleTap(group, action) {
  if (group.ariaDisabled) return;
  group.ariaDisabled = "true";
  try {
    await action();
  } finally {
    setTimeout(() => (group.ariaDisabled = null), DOUBLE_TAP_MS);
  }
}

export const button = (label, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, ...attributes }, label);

export const card = (title, ...children) => h("section.card", h("h2", title), ...children);

export const field = (label, control) => h("label.field", h("span", label), control);

/** A text field that a phone's keyboard leaves as it is typed. */
export const verbatim = (attributes) =>
  h("input", {
    autocomplete: "off",
    autocapitalize: "off",
    autocorrect: "off",
    spellcheck: "false",
    ...attributes,
  });

/** For a select: `labels` by value. */
export const options = (labels, chosen) =>
  Object.entries(labels).map(([value, label]) =>
    h("option", { value, selected: value === String(chosen) }, label),
  );

export const checkbox = (label, input) => h("label.check", input, label);

export const download = (label, href) => h("a.button", { href, download: true }, label);

export function form(submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit(event.submitter);
  };
  return h("form", { onsubmit }, ...children);
}

export const table = (headings, body) =>
  h(
    "table",
    h(
      "thead",
      h(
        "tr",
        headings.map((text) => h("th", { scope: "col" }, text)),
      ),
    ),
    body,
  );

let toastTimer;

export function toast(text, kind = "done") {
  const element = document.getElementById("toast");
  element.className = kind;
  element.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(element), kind === "done" ? 2000 + 50 * text.length : 7000);
}

/** Whether a key press is the page's to use, and not a text field's or the browser's. */
export const isShortcut = (event) =>
  !(event.ctrlKey || event.metaKey || event.altKey) &&
  !event.target.matches("select, input:not([type=checkbox])");
