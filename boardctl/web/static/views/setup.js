// Players, time control, variant and the rest of what the board's menu offers.

import { command, get } from "../api.js";
import { button, card, checkbox, field, fill, form, h, toast, whenChanged } from "../dom.js";
import { broadcastCard } from "./broadcast.js";
import { phonesCard } from "./phones.js";

async function order(name, fields, done) {
  await command(name, fields);
  toast(done);
}

function playersCard() {
  const inputs = [0, 1].map(() =>
    h("input", { required: true, maxlength: 60, autocomplete: "off" }),
  );
  const next = h("p.summary");

  function submit(pressed) {
    const [first, second] = inputs.map((input) => input.value);
    if (pressed?.value === "new") order("new-match", { players: [first, second] }, "New match.");
    else order("players", { first, second, rename: pressed?.value === "rename" }, "Players saved.");
  }

  const entry = form(
    submit,
    h("div.row.names", field("First player", inputs[0]), field("Second player", inputs[1])),
    h(
      "div.row",
      h("button.primary", "Save players"),
      h("button", { value: "rename" }, "Correct spelling"),
      h("button", { value: "new" }, "New match"),
    ),
    h("p.summary", "Other people get a new match. A corrected spelling keeps the score."),
  );
  const swap = button("Swap colours", () => command("swap-colours"));
  const showNames = whenChanged((names) => inputs.forEach((input, n) => (input.value = names[n])));

  function update(status) {
    showNames(status.match.players);
    swap.disabled = status.playing;
    fill(next, !status.playing && `${status.next_white} has White next.`);
  }

  return { element: card("Players", entry, h("div.row.ruled", swap, next)), update };
}

function clockCard(choices) {
  const set = (control) => order("clock", { time_control: control }, "Set for the next game.");
  const presets = h("div.presets");
  const own = h("input", { required: true, maxlength: 120, placeholder: "5+3, 5 d3, 5+0 vs 2+0" });
  const options = {
    switch_on_move: "A move switches the clock, with no press",
    sound: "Beep when time is low",
  };
  const boxes = Object.keys(options).map((name) => {
    const onchange = (event) => command("options", { [name]: event.target.checked });
    return h("input", { type: "checkbox", name, onchange });
  });

  const showControl = whenChanged(async (current) => {
    own.value = current === "none" ? "" : current;
    const { time_controls: controls, time_control_names: names } = await choices;
    if (!presets.children.length) {
      fill(
        presets,
        controls.map((value) => button(names[value], () => set(value), { value })),
      );
    }
    for (const each of presets.children) each.setAttribute("aria-pressed", each.value === current);
  });

  function update(status) {
    showControl(status.time_control);
    for (const box of boxes) box.checked = status[box.name];
  }

  const entry = form(
    () => set(own.value),
    h("div.row", field("Your own", own), h("button", "Set")),
  );
  const ticks = boxes.map((box) => checkbox(options[box.name], box));
  return { element: card("Time control", presets, entry, ticks), update };
}

function variantCard(choices) {
  const select = h("select", { onchange: () => offerNumber() });
  const number = h("input", { type: "number", min: 0, max: 959, placeholder: "Drawn each game" });
  const numberField = field("Start position", number);
  const fen = h("input", {
    placeholder: "The usual start",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    oninput: () => offerNumber(),
  });

  function offerNumber() {
    // Disabled too, or a hidden field's bad number would stop the form without a word.
    numberField.hidden = number.disabled = select.value !== "chess960" || fen.value.trim() !== "";
  }

  function submit() {
    const position = number.disabled || number.value === "" ? null : number.valueAsNumber;
    const fields = { variant: select.value, position, fen: fen.value.trim() || null };
    order("variant", fields, "Set for the next game.");
  }

  const show = whenChanged(async (variant, position, start) => {
    [number.value, fen.value] = [position ?? "", start ?? ""];
    const named = Object.entries((await choices).variants);
    fill(
      select,
      named.map(([value, name]) => h("option", { value, selected: value === variant }, name)),
    );
    offerNumber();
  });

  const entry = form(
    submit,
    h("div.row", field("Rules", select), numberField),
    h("div.row", field("From a FEN", fen), h("button", "Set variant")),
  );
  const update = (status) => show(status.variant, status.chosen_position, status.chosen_fen);
  return { element: card("Variant", entry), update };
}

function gameCard() {
  let game;
  const discard = () =>
    confirm("Discard the game in play?") && order("discard", { game }, "Discarded.");
  const additions = h("div.row");
  const element = card(
    "Game in play",
    h(
      "div.row",
      button("Take back", () => order("take-back", {}, "Taken back. Put the pieces back too.")),
      button("Swap names", () => order("swap-names", { game }, "Names swapped.")),
      button("Discard", discard),
    ),
    additions,
  );

  const offerTime = whenChanged((names) => {
    const add = (player) => order("adjust-time", { player, seconds: 60 }, "A minute added.");
    fill(
      additions,
      names.map((name, player) => button(`+1 min for ${name}`, () => add(player))),
    );
  });

  function update(status) {
    game = status.game?.id;
    element.hidden = !status.playing;
    offerTime(status.clock ? status.match.players : []);
  }

  return { element, update };
}

export function setupView({ session }) {
  const choices = get("/api/choices");
  const parts = [
    gameCard(),
    playersCard(),
    clockCard(choices),
    variantCard(choices),
    broadcastCard(),
  ];
  const [game, players, clock, variant, broadcast] = parts.map((part) => part.element);
  const element = h(
    "div.halves",
    h("div.column", game, players, variant),
    h("div.column", clock, broadcast, session.lan && phonesCard(session)),
  );
  return { element, update: (status) => parts.forEach((part) => part.update(status)) };
}
