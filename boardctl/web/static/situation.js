// The line that says what is happening, and anything that needs attention.

import { fill, h, setText, whenChanged } from "./dom.js";
import { sendAgainButton } from "./views/broadcast.js";

export function situationCard(canAct) {
  const headline = h("p.headline", { role: "status" });
  const terms = h("p.summary");
  const warnings = h("div.warnings", { role: "status" });
  const resend = h("div.row", { hidden: true }, sendAgainButton());

  const warn = whenChanged((lines, doubtful) => {
    const check = doubtful && h("a", { href: `#/game/${doubtful}` }, "Check a doubtful move");
    fill(
      warnings,
      [...lines, check].map((line) => line && h("p", line)),
    );
  });

  function update(status) {
    const { game } = status;
    setText(headline, status.headline);
    setText(terms, status.terms);
    warn(status.warnings, game?.doubtful.length > 0 && game.id);
    resend.hidden = !(canAct && status.broadcast?.trouble);
  }

  return { element: h("section.card.situation", headline, terms, warnings, resend), update };
}
