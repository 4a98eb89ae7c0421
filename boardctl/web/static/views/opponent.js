// Chooses the computer as the opponent, or a person again.

import { askThenGive, give } from "../commands.js";
import { button, card, checkbox, field, fill, form, h, options, whenChanged } from "../dom.js";

const USUAL = { level: 3, colour: "black" };
const YOU_PLAY = { black: "White", white: "Black", alternate: "Each in turn" }; // by its colour
const HELP = {
  show_moves: "Show where a lifted piece may go",
  warn_of_blunders: "Offer to take back a blunder",
};

export function opponentCard(choices) {
  const player = h("input", { required: true, maxlength: 60, autocomplete: "off" });
  const [level, colour] = [h("select"), h("select")];
  const choose = (question, fields) => askThenGive(question, "opponent", fields);
  const person = button("Play a person", () => choose("Play a person?", { kind: "human" }));
  const boxes = Object.keys(HELP).map((name) => {
    const onchange = (event) => give("options", { [name]: event.target.checked });
    return h("input", { type: "checkbox", name, onchange });
  });
  const ticks = boxes.map((box) => checkbox(HELP[box.name], box));

  function submit() {
    const fields = { level: Number(level.value), colour: colour.value, player: player.value };
    choose("Play the computer?", { kind: "computer", ...fields });
  }

  const show = whenChanged(async (name, chosen) => {
    player.value = name;
    fill(colour, options(YOU_PLAY, chosen.colour));
    fill(level, options((await choices).levels, chosen.level));
  });

  function update(status) {
    show(status.next_match.players[0], status.opponent ?? USUAL);
    for (const each of [person, ...ticks]) each.hidden = !status.opponent;
    for (const box of boxes) box.checked = status[box.name];
  }

  const entry = form(
    submit,
    h("div.row", field("Your name", player)),
    h("div.row", field("Level", level), field("You play", colour)),
    h("div.row", h("button", "Play the computer"), person),
  );
  return { element: card("Computer", entry, ticks), update };
}
