// The seconds spent on each move: White's bars go up and Black's go down.

import { fill, h } from "./dom.js";
import { clockText, isBlacks } from "./words.js";

const duration = (seconds) => (seconds < 60 ? `${+seconds.toFixed(1)}\u00a0s` : clockText(seconds));

export function timePlot(onChoose) {
  const plot = h("div.plot", { role: "img", "aria-label": "Time spent on each move" });
  const caption = h("figcaption.summary");
  let bars = [];

  function draw(game) {
    const longest = Math.max(0.1, ...game.seconds);
    const describe = (index) => `${game.labels[index]}, ${duration(game.seconds[index] ?? 0)}`;
    const sideOf = (index) => (isBlacks(game.labels[index]) ? "black" : "white");
    bars = game.seconds.map((seconds, index) => {
      const attributes = { title: describe(index), onclick: () => onChoose(index + 1) };
      const bar = h(`div.bar.${sideOf(index)}`, attributes);
      bar.style.setProperty("--share", seconds / longest);
      return bar;
    });
    fill(plot, bars);
    const total = (side) =>
      duration(game.seconds.reduce((sum, each, index) => sum + (sideOf(index) === side) * each, 0));
    const slowest = game.seconds.indexOf(longest);
    fill(
      caption,
      `${game.white} (above) took ${total("white")} and ${game.black} (below) ${total("black")}.`,
      slowest >= 0 && ` Longest: ${describe(slowest)}.`,
    );
  }

  const mark = (ply) =>
    bars.forEach((bar, index) => bar.classList.toggle("now", index + 1 === ply));

  return { element: h("figure", plot, caption), draw, mark };
}
