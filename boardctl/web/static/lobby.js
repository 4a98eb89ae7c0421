// What there is to play on Lichess, and what is being waited for.

import { give } from "./commands.js";
import { button, card, fill, h, ignoringDoubleTap, whenChanged } from "./dom.js";

/** With `withGames`, also the games in progress. */
export function lobbyRows(withGames) {
  const element = h("div.column");
  const act = (label, name, fields, about) =>
    button(label, () => ignoringDoubleTap(element, () => give(name, fields)), {
      "aria-label": about && `${label}: ${about}`,
    });
  const row = (text, note, ...buttons) =>
    h("div.row", h("div.offer", text, note && h("div.note", note)), h("div.row", buttons));

  function challenge({ id, player, opponent, terms }) {
    const answer = (label, accept) => act(label, "answer-challenge", { id, accept }, opponent);
    const text = `${opponent} challenges ${player}`;
    return row(text, terms, answer("Accept", true), answer("Decline", false));
  }

  const game = ({ id, player, opponent, terms }) =>
    row(`${player} – ${opponent}`, terms, act("Pick up", "pick-up", { id }, opponent));

  const draw = whenChanged((waiting, challenges, games) =>
    fill(
      element,
      waiting && row(`${waiting}…`, null, act("Stop waiting", "stop-waiting")),
      challenges.map(challenge),
      games.map(game),
    ),
  );

  function update({ lobby, actions }) {
    const { challenges = [], games = [] } = actions.includes("pick-up") ? lobby : {};
    draw(lobby.waiting, challenges, withGames ? games : []);
  }

  return { element, update };
}

export function invitationsCard(canAct) {
  const rows = lobbyRows(false);
  const element = card("Lichess", rows.element);
  element.hidden = true;

  function update(status) {
    rows.update(status);
    element.hidden = !canAct || !rows.element.children.length;
  }

  return { element, update };
}
