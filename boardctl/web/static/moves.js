// The list of moves.

import { button, fill, h, setAttribute, whenChanged } from "./dom.js";
import { moveLabel } from "./words.js";

/** With `onChoose`, each move is a button. */
export function moveList(onChoose) {
  const element = h("ol.moves", { "aria-label": "Moves", tabindex: !onChoose && "0" });
  let items = [];

  const draw = whenChanged((sans, doubtful) => {
    items = sans.map((san, index) => {
      const ply = index + 1;
      const item = onChoose
        ? button(san, () => onChoose(ply), { "aria-label": moveLabel(ply, san) })
        : h("span", san);
      if (doubtful.includes(ply)) item.append(h("abbr", { title: "Doubtful" }, "?"));
      return item;
    });
    const whites = items.filter((_, index) => index % 2 === 0);
    fill(
      element,
      whites.map((white, index) => h("li", white, items[2 * index + 1])),
    );
  });

  function show(game, current) {
    draw(game?.san ?? [], game?.doubtful ?? []);
    items.forEach((item, index) => {
      setAttribute(item, "aria-current", index + 1 === current && "step");
    });
    // Not scrollIntoView, which would move the whole page on a phone.
    element.scrollTop = (items[current - 1]?.offsetTop ?? 0) - element.clientHeight / 2;
  }

  return { element, show };
}
