// Settles a stored game's doubts, and corrects its result.

import { askThenGive, discard, playOn, swapNames } from "../commands.js";
import { button, card, h } from "../dom.js";
import { DRAW } from "../words.js";

const ASKED = {
  doubt: "The switches fit more than one move. Which was played?",
  settled: "This move was in doubt. It can still be changed:",
  promotion: "Promoted to:",
};

export function corrections(game, reload, goTo) {
  async function correct(question, name, fields) {
    await askThenGive(question, name, { game: game.id, ...fields }, { done: "Saved." });
    await reload();
  }

  const leaveAfter = (act, hash) => async () => {
    if (await act(game.id)) location.hash = hash;
  };

  function otherLine({ label, ply }, index) {
    const adopt = () => correct("Make this line the game?", "adopt-line", { line: index + 1 });
    const look = button("Show position", () => goTo(ply - 1), { class: "plain" });
    return [h("p", label), h("div.row", game.over && button("Make it the game", adopt), look)];
  }

  function question({ kind, ply, choices }) {
    const offer = ({ label, line }) => {
      const recorded = line.every((move, index) => move === game.moves[ply - 1 + index]);
      return button(label, () => correct(`Change the move to ${label}?`, "amend", { ply, line }), {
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
    button(label, () => correct("Change the result?", "result", { result }), {
      "aria-pressed": `${result === game.result}`,
    }),
  );
  const others = [
    button("Swap names", () => swapNames(game.id).then(() => reload())),
    game.result === "*" && button("Play on", leaveAfter(playOn, "#/")),
    button("Discard", leaveAfter(discard, "#/archive")),
  ];
  return {
    moveCard: game.questions.length > 0 && card("Moves to check", game.questions.map(question)),
    lineCard: game.other_lines.length > 0 && card("Other lines", game.other_lines.map(otherLine)),
    resultCard:
      game.over &&
      card("Correct the result", h("div.row", resultButtons), h("div.row.ruled", others)),
  };
}
