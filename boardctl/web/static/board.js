// Draws a board. Squares are numbered from a1 = 0 to h8 = 63.

import { h, setAttribute } from "./dom.js";
import { pieceName } from "./words.js";

const ARROWS = { ArrowUp: 8, ArrowDown: -8, ArrowLeft: -1, ArrowRight: 1 };

export const SQUARES = [...Array(64).keys()];

export const squareName = (square) => "abcdefgh"[square % 8] + ((square >> 3) + 1);

/** The piece's letter, or null, for each square. */
export function piecesOf(fen) {
  const ranks = fen.split(" ")[0].split("/").reverse();
  const letters = ranks.join("").replace(/\d/g, (empty) => ".".repeat(empty));
  return [...letters].map((letter) => (letter === "." ? null : letter));
}

/** The first field of a FEN. */
export function placementOf(pieces) {
  const ranks = pieces.map((piece) => piece ?? ".").join("");
  const rows = ranks.match(/.{8}/g).reverse().join("/");
  return rows.replace(/\.+/g, (empty) => empty.length);
}

export const USUAL_PLACEMENT = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR";

export const squaresOf = (uci) => (uci ? [uci.slice(0, 2), uci.slice(2, 4)] : []);

/** The squares to put right, and those that the computer or a learner's help points to. */
export function squaresToMark(status, isShown) {
  const [origin, target] = squaresOf(status.carry_out ?? status.computer?.hint);
  const marks = {
    fill: [...status.fill, ...status.maybe_odds],
    clear: status.clear,
    origin: [origin],
    target: [target, ...status.reachable],
  };
  return Object.fromEntries(Object.keys(marks).map((mark) => [mark, isShown ? marks[mark] : []]));
}

/** The squares as elements of this tag, in a frame, with a way to paint them. */
export function grid(tag) {
  const cells = SQUARES.map((square) => {
    const shade = (square + (square >> 3)) % 2 ? "light" : "dark";
    return h(`${tag}.square.${shade}`, { "data-square": squareName(square) });
  });
  const element = h("div.board");
  let flipped;

  function turn(blackBelow) {
    if (flipped === blackBelow) return;
    flipped = blackBelow;
    const inReadingOrder = SQUARES.map((place) => cells[place ^ (flipped ? 7 : 56)]);
    inReadingOrder.forEach((cell, place) => {
      setAttribute(cell, "data-rank", place % 8 === 0 && cell.dataset.square[1]);
      setAttribute(cell, "data-file", place >= 56 && cell.dataset.square[0]);
    });
    element.replaceChildren(...inReadingOrder);
  }

  /** `marks` gives, for each class, the names of the squares that have it. */
  function paint(pieces, marks) {
    cells.forEach((cell, square) => {
      setAttribute(cell, "data-piece", pieces[square]);
      for (const [mark, names] of Object.entries(marks)) {
        cell.classList.toggle(mark, names.includes(cell.dataset.square));
      }
    });
  }

  /** Makes the squares one stop for Tab, among which the arrow keys move. */
  function rove(label) {
    const stopAt = (square) => cells.forEach((cell, at) => (cell.tabIndex = at === square ? 0 : -1));
    element.setAttribute("role", "group");
    element.setAttribute("aria-label", label);
    element.addEventListener("focusin", (event) => stopAt(cells.indexOf(event.target)));
    element.addEventListener("keydown", (event) => {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      const from = cells.indexOf(event.target);
      const to = from + ARROWS[event.key];
      if (Math.abs((to % 8) - (from % 8)) <= 1) cells[to]?.focus();
    });
    stopAt(12);
  }

  turn(false);
  return { element, cells, turn, paint, rove };
}

/** A board to look at, which a screen reader hears as a list of the pieces. */
export function diagram() {
  const { element, turn, paint } = grid("div");
  element.setAttribute("role", "img");

  function show(fen, marks) {
    const pieces = piecesOf(fen);
    paint(pieces, marks);
    const named = SQUARES.filter((square) => pieces[square]).map(
      (square) => `${pieceName(pieces[square])} ${squareName(square)}`,
    );
    element.setAttribute("aria-label", `Board: ${named.sort().reverse().join(", ")}`);
  }

  return { element, turn, show };
}
