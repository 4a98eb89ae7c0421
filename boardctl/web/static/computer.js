// What a player can do in a game against the computer, and the answers to its questions.

import { askThenGive, give, takeBack } from "./commands.js";
import { button, fill, h, ignoringDoubleTap, whenChanged } from "./dom.js";

const ACTIONS = {
  hint: ["Hint", () => give("hint")],
  "take-back": ["Take back", takeBack],
  "offer-draw": ["Offer a draw", () => give("offer-draw")],
  resign: ["Resign", () => askThenGive("Resign?", "resign")],
};

export function computerButtons() {
  const answers = h("div.row");
  const buttons = Object.entries(ACTIONS).map(([name, [label, action]]) =>
    button(label, () => once(action), { name }),
  );
  const actions = h("div.row", buttons);
  const element = h("div", { hidden: true, role: "group" }, answers, actions);
  element.ariaLabel = "Against the computer";

  const once = (action) => ignoringDoubleTap(element, action);

  const offer = whenChanged((offers) =>
    fill(
      answers,
      offers.map(({ label, command }) => button(label, () => once(() => give(command.do, command)))),
    ),
  );

  function update({ computer, actions: allowed }) {
    element.hidden = !computer;
    if (!computer) return;
    offer(computer.answers);
    actions.hidden = computer.answers.length > 0;
    answers.hidden = !actions.hidden;
    for (const each of buttons) each.disabled = !allowed.includes(each.name);
  }

  return { element, update };
}
