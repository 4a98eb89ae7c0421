// The list of moves.

import { button, fill, h, setAttribute, whenChanged } from "./dom.js";
import { isBlacks, SIGNS, withoutNumber } from "./words.js";

/** With `onChoose`, each move is a button. */
export function moveList(onChoose) {
  const element = h("ol.moves", { "aria-label": "Moves", tabindex: !onChoose && "0" });
  let items = [];

  const draw = whenChanged((labels, doubtful, illegal, branch, marks) => {
    fill(element);
    items = labels.map((label, index) => {
      const [ply, san] = [index + 1, withoutNumber(label)];
      const fault = illegal.includes(ply) ? "illegal" : marks[index];
      const item = onChoose
        ? button(san, () => onChoose(ply), {
            "aria-label": fault ? `${label}, ${fault}` : label,
          })
        : h("span", san);
      item.classList.toggle("blacks", isBlacks(label));
      item.classList.toggle("branch", ply >= branch);
      if (marks[index]) item.append(h(`b.sign.${marks[index]}`, SIGNS[marks[index]]));
      if (illegal.includes(ply)) item.append(h("small.illegal", "illegal"));
      if (doubtful.includes(ply)) item.append(h("abbr", { title: "Doubtful" }, "?"));
      if (index === 0 || !isBlacks(label)) element.append(h("li", { value: parseInt(label) }));
      element.lastChild.append(item);
      return item;
    });
  });

  /** `marks` has each ply's judgement, if the game has been reviewed. */
  function show(game, current, marks = []) {
    const { labels = [], doubtful = [], illegal = [], branch = Infinity } = game ?? {};
    draw(labels, doubtful, illegal, branch, marks);
    items.forEach((item, index) => {
      setAttribute(item, "aria-current", index + 1 === current && "step");
    });
    // Not scrollIntoView, which would move the whole page on a phone.
    element.scrollTop = (items[current - 1]?.offsetTop ?? 0) - element.clientHeight / 2;
  }

  return { element, show };
}
