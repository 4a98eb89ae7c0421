// A table that the daemon fills a page at a time.

import { get } from "./api.js";
import { button, fill, h, table } from "./dom.js";

/** `kind` is "games" or "matches". */
export function pagedTable(kind, headings, row, limit, path = `/api/${kind}`) {
  const body = h("tbody");
  const list = table(headings, body);
  const empty = h("p.summary", { role: "status" });
  const more = button(`More ${kind}`, () => load(next), { hidden: true });
  let filters, next, latest;

  async function load(before) {
    const asked = (latest = get(path, { ...filters, before: before ?? "", limit }));
    const page = await asked;
    if (asked !== latest) return;
    if (!before) fill(body);
    body.append(...page[kind].map(row));
    next = page.next;
    more.hidden = !next;
    list.hidden = !body.children.length;
    fill(empty, list.hidden && `No ${kind} found.`);
  }

  /** Loads pages until there are this many `rows`, or no more. */
  async function search(newFilters, rows = 0) {
    filters = newFilters;
    await load();
    while (filters === newFilters && next && body.children.length < rows) await load(next);
  }

  return { element: h("div.paged", list, empty, more), search, rows: () => body.children.length };
}
