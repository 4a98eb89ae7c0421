// The paired devices, each of which can be shut out.

import { get, request } from "../api.js";
import { button, card, fill, h, table } from "../dom.js";

export function phonesCard(session) {
  const body = h("tbody");

  async function revoke(phone) {
    if (!confirm(`Revoke ${phone.name}? It will have to pair again.`)) return;
    await request("DELETE", `/api/phones/${phone.id}`);
    await load();
  }

  function row(phone) {
    const own = phone.id === session.phone && h("span.note", " (this one)");
    const action = button("Revoke", () => revoke(phone), { "aria-label": `Revoke ${phone.name}` });
    return h("tr", h("td", phone.name, own), h("td.tight", phone.paired), h("td.tight", action));
  }

  const load = async () => fill(body, (await get("/api/phones")).phones.map(row));

  load();
  return card("Paired devices", table(["Device", "Since", "Access"], body));
}
