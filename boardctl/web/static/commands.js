// Gives commands, and passes on what else the daemon says that they change.

import { request } from "./api.js";
import { toast } from "./dom.js";

/** `done` is shown when the daemon has nothing to add. */
export async function give(name, fields, done) {
  const { said } = await request("POST", "/api/command", { do: name, ...fields });
  if (said ?? done) toast(said ?? done);
}

/** Puts the `question` if the command changes something else too. Says whether it was given. */
export async function askThenGive(question, name, fields, { done, always } = {}) {
  const { said } = await request("POST", "/api/preview", { do: name, ...fields });
  if ((said || always) && !confirm(said ? `${question}\n\n${said}` : question)) return false;
  await give(name, fields, done);
  return true;
}

export const discard = (game) =>
  askThenGive("Discard this game?", "discard", { game }, { done: "Discarded.", always: true });

export const takeBack = () => give("take-back", {}, "Taken back. Put the pieces back too.");

export const swapNames = (game) => askThenGive("Swap the names?", "swap-names", { game });

export const playOn = (game) => askThenGive("Play on?", "play-on", { game });

export const undo = ({ label }) => askThenGive(`${label}?`, "undo", {}, { always: true });
