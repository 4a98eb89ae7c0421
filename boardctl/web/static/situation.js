// The line that says what is happening, and anything that needs attention.

import { fill, h, setText, whenChanged } from "./dom.js";
import { controlText, dotted, situation, troubles, variantText } from "./words.js";

export function situationCard() {
  const headline = h("p.headline", { role: "status" });
  const terms = h("p.summary");
  const warnings = h("div.warnings", { role: "status" });

  const warn = whenChanged((lines, doubtful) => {
    const check = doubtful && h("a", { href: `#/game/${doubtful}` }, "Check a doubtful move");
    fill(
      warnings,
      [...lines, check].map((line) => line && h("p", line)),
    );
  });

  function update(status) {
    const { game, playing } = status;
    const current = playing && game ? { ...status, ...game } : status;
    setText(headline, situation(status));
    const round = playing && game ? `Game ${game.round}` : "Next game";
    setText(terms, dotted(round, controlText(current.time_control), variantText(current)));
    warn(troubles(status), game?.doubtful.length > 0 && game.id);
  }

  return { element: h("section.card.situation", headline, terms, warnings), update };
}
