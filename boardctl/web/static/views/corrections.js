// Settles a stored game's doubts, and corrects its result.

import { command } from "../api.js";
import { button, card, h, toast } from "../dom.js";
import { DRAW } from "../words.js";

const ASKED = {
  doubt: "The switches fit more than one move. Which was played?",
  promotion: "Promoted to:",
};

export function corrections(game, reload, goTo) {
  async function correct(name, fields) {
    await command(name, { game: game.id, ...fields });
    await reload();
    toast("Saved.");
  }

  async function discard() {
    if (!confirm("Discard this game? It leaves the score and the archive.")) return;
    await command("discard", { game: game.id });
    location.hash = "#/archive";
  }

  function question({ kind, ply, choices }) {
    const offer = ({ label, line }) => {
      const recorded = line.every((move, index) => move === game.moves[ply - 1 + index]);
      return button(label, () => correct("amend", { ply, line }), {
        "aria-pressed": `${recorded}`,
      });
    };
    const look = button("Show position", () => goTo(ply - 1), { class: "plain" });
    return [h("p", ASKED[kind]), h("div.row", choices.map(offer), look)];
  }

  const results = {
    "1-0": `${game.white} won`,
    [DRAW]: "Drawn",
    "0-1": `${game.black} won`,
    "*": "Unknown",
  };
  const resultButtons = Object.entries(results).map(([result, label]) =>
    button(label, () => correct("result", { result }), {
      "aria-pressed": `${result === game.result}`,
    }),
  );
  const others = [button("Swap names", () => correct("swap-names")), button("Discard", discard)];
  return {
    moveCard: game.questions.length > 0 && card("Moves to check", game.questions.map(question)),
    resultCard:
      game.over &&
      card("Correct the result", h("div.row", resultButtons), h("div.row.ruled", others)),
  };
}
