// The Lichess round that the games are sent to.

import { request } from "../api.js";
import { button, card, h, setText, toast } from "../dom.js";
import { dotted } from "../words.js";

export function sendAgainButton() {
  return button("Send again", async () => {
    await request("POST", "/api/broadcast/send", {});
    toast("Sending the round again.");
  });
}

export function broadcastCard() {
  const state = h("p");
  const element = card("Broadcast", state, h("div.row", sendAgainButton()));
  element.hidden = true;

  function update({ broadcast }) {
    element.hidden = !broadcast;
    if (broadcast) setText(state, dotted(`Lichess round ${broadcast.round}`, broadcast.trouble));
  }

  return { element, update };
}
