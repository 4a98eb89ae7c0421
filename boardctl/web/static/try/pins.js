// Sends changes to the simulated pins, in order and no faster than hands could make them.

import { request } from "../api.js";

const SHORTEST_MS = 70;

export const THIS_PAGE = Math.random().toString(36).slice(2);

let queue = Promise.resolve();

function send(what, body, lastsMs = SHORTEST_MS) {
  const sent = queue.then(() => request("POST", `/api/simulator/${what}`, body));
  const rest = () => new Promise((resolve) => setTimeout(resolve, lastsMs));
  queue = sent.then(rest, rest);
  return sent.then(() => {}); // a promise of its own, so that a refusal is shown
}

export const sendPieces = (bits, lastsMs) =>
  send("pieces", { pieces: bits.toString(16).padStart(16, "0"), by: THIS_PAGE }, lastsMs);

export const sendButtons = (change, lastsMs) => send("buttons", change, lastsMs);
