// The standing, where a tap on a name says who won.

import { give, playOn, undo } from "./commands.js";
import { button, card, fill, h, ignoringDoubleTap, setText, whenChanged } from "./dom.js";
import { counted, dotted, DRAW } from "./words.js";

export function scoreCard(canAct) {
  let game; // the one that a tap would decide, named so that a late tap cannot land on the next
  const sides = [0, 1].map((player) => {
    const [name, wins] = [h("bdi.name"), h("span.wins")];
    const onclick = () => act("win", { player, game });
    const element = canAct ? h("button.side", { onclick }, name, wins) : h("div.side", name, wins);
    return { name, wins, element };
  });
  const summary = h("p.summary");
  const prompt = h("p.prompt");
  const actions = h("div.row.spread");
  const standing = h(
    "div.standing",
    sides.map((side) => side.element),
  );
  const element = card("Match", standing, summary, canAct && [prompt, actions]);

  const act = (name, fields) =>
    ignoringDoubleTap(element, () => {
      if (name === "play-on") return playOn();
      return name === "undo" ? undo(fields) : give(name, fields);
    });

  element.role = "group";
  element.ariaLabel = "Match";

  const drawActions = whenChanged((offered) => {
    const focused = [...actions.children].indexOf(document.activeElement);
    const toButton = ([label, name, fields]) => button(label, () => act(name, fields));
    fill(actions, offered.map(toButton));
    actions.children[focused]?.focus();
  });

  function update(status) {
    const { match, head_to_head: overall, playing } = status;
    const allows = (name) => status.actions.includes(name);
    game = allows("win") && (playing ? status.game?.id : status.question);
    sides.forEach(({ name, wins, element }, player) => {
      setText(name, match.players[player]);
      setText(wins, match.wins[player]);
      if (!canAct) return;
      element.disabled = !game;
      const score = `${match.players[player]}, ${counted(match.wins[player], "win")}`;
      element.setAttribute("aria-label", game ? `${score}: give the win` : score);
    });
    setText(
      summary,
      dotted(
        counted(match.games, "game"),
        match.drawn && `${match.drawn} drawn`,
        match.undecided && `${match.undecided} undecided`,
        overall?.games > match.games && `all their matches ${overall.wins.join("–")}`,
      ),
    );
    const earlier = game && game !== status.game?.id;
    setText(prompt, game ? `Tap the winner’s name${earlier ? " for the earlier game" : ""}.` : "");
    element.classList.toggle("asking", canAct && !playing && Boolean(game));
    const offered = [
      game && ["Draw", "result", { result: DRAW, game }],
      game && !playing && ["Not finished", "adjourn", { game }],
      [`Claim ${status.claim}`, "claim"],
      ["Pause", "pause"],
      ["Resume", "resume"],
      [status.undo?.label, "undo", status.undo],
      status.ended && ["Play on", "play-on"],
    ];
    drawActions(offered.filter((offer) => offer && allows(offer[1])));
  }

  return { element, update };
}
