// A table that the daemon fills a page at a time.

import { get } from "./api.js";
import { button, fill, h, table } from "./dom.js";

/** `kind` is "games" or "matches". */
export function pagedTable(kind, headings, row, limit) {
  const body = h("tbody");
  const list = table(headings, body);
  const empty = h("p.summary", { role: "status" });
  const more = button(`More ${kind}`, () => load(next), { hidden: true });
  let filters, next, latest;

  async function load(before) {
    const asked = (latest = get(`/api/${kind}`, { ...filters, before: before ?? "", limit }));
    const page = await asked;
    if (asked !== latest) return;
    if (!before) fill(body);
    body.append(...page[kind].map(row));
    next = page.next;
    more.hidden = !next;
    list.hidden = !body.children.length;
    fill(empty, list.hidden && `No ${kind} found.`);
  }

  function search(newFilters) {
    filters = newFilters;
    return load();
  }

  return { element: h("div.paged", list, empty, more), search };
}
