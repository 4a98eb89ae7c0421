// White's winning chances through a game, with a dot for each marked move.

import { fill, h, svg } from "./dom.js";

export function chancePlot(onChoose) {
  const cursor = h("div.cursor");
  const element = h("div.chances", { role: "img", onclick: choose });
  let plies = 1;

  const across = (ply) => (100 * ply) / plies;

  function choose(event) {
    const { left, width } = element.getBoundingClientRect();
    onChoose(Math.round(((event.clientX - left) / width) * plies));
  }

  function dot({ ply, label, judgement, evaluation }) {
    const onclick = (event) => {
      event.stopPropagation();
      onChoose(ply);
    };
    const mark = h(`div.dot.${judgement}`, { title: `${label}, ${judgement}`, onclick });
    mark.style.left = `${across(ply)}%`;
    mark.style.bottom = `${evaluation.chance}%`;
    return mark;
  }

  function draw(report) {
    plies = report.review.length;
    const chances = [report.start, ...report.review.map((each) => each.evaluation)];
    const curve = chances.map(({ chance }, ply) => `${across(ply)},${100 - chance}`);
    const drawing = svg(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
      svg("polygon", { points: `0,100 ${curve.join(" ")} 100,100` }),
      svg("line", { x1: 0, y1: 50, x2: 100, y2: 50 }),
    );
    const [first, last] = [chances[0], chances.at(-1)].map(({ chance }) => Math.round(chance));
    element.setAttribute("aria-label", `White’s winning chances, from ${first}% to ${last}%`);
    fill(element, drawing, cursor, report.review.filter((each) => each.judgement).map(dot));
  }

  function mark(ply) {
    cursor.hidden = ply === null || ply > plies;
    cursor.style.left = `${across(ply)}%`;
  }

  return { element, draw, mark };
}
