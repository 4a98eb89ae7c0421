// One stored game, to step through, download and correct.

import { get } from "../api.js";
import { diagram, squaresOf } from "../board.js";
import { button, card, download, fill, h, isShortcut, setText } from "../dom.js";
import { moveList } from "../moves.js";
import { playerBar } from "../player.js";
import { timePlot } from "../time-plot.js";
import { dotted, isBlacks, sentence } from "../words.js";
import { corrections } from "./corrections.js";

const SAVED_WITHIN_MS = 300; // a status can be ahead of the archive
const MOST_TRIES = 10;

const version = (game) => JSON.stringify([game.revision, game.moves, game.result, game.white]);

function facts(game, owner) {
  const match = h("a", { href: `#/archive?match=${game.match}` }, `Match ${game.match}`);
  const terms = dotted(`game ${game.round}`, game.date, game.terms);
  return [
    h("p.headline", game.outcome),
    game.opening && h("p", game.opening),
    h("p.summary", match, ` · ${terms}`),
    game.incomplete && h("div.warnings", h("p", "The board lost track, so the moves stop short.")),
    h(
      "div.row",
      download("PGN", `/api/games.pgn?game=${game.id}`),
      owner && game.trace && download("Trace for a bug report", `/api/games/${game.id}/trace`),
    ),
  ];
}

export function gameView({ id, owner, signal }) {
  const board = diagram();
  const bars = [playerBar("White"), playerBar("Black")];
  const moves = moveList(goTo);
  const plot = timePlot(goTo);
  const about = h("section.card.situation");
  const plotCard = card("Time used", plot.element);
  const [asking, mending] = [h("div.column"), h("div.column")];
  const spoken = h("p.unseen", { role: "status" });
  let game, onTheBoard, timer;
  let ply = Infinity;

  function goTo(wanted) {
    if (!game) return;
    ply = Math.max(0, Math.min(wanted, game.plies));
    board.show(game.positions[ply], { last: squaresOf(game.moves[ply - 1]) });
    bars.forEach((bar, black) => {
      const isOwn = (_, index) => index < ply && isBlacks(game.labels[index]) === Boolean(black);
      const left = game.clocks.findLast(isOwn);
      bar.show({ player: black ? game.black : game.white, left });
    });
    moves.show(game, ply);
    plot.mark(ply);
    setText(spoken, ply ? game.labels[ply - 1] : "Start position");
  }

  async function load(tries = 1) {
    let loaded;
    try {
      loaded = await get(`/api/games/${encodeURIComponent(id)}`);
    } catch (error) {
      const back = h("a", { href: "#/archive" }, "Back to the archive");
      fill(element, card("No game to show", h("p", sentence(error.message)), back));
    }
    const isBehind = onTheBoard && onTheBoard !== (loaded && version(loaded));
    if (isBehind && tries < MOST_TRIES) loadSoon(tries + 1);
    if (loaded) draw(loaded);
  }

  function loadSoon(tries) {
    clearTimeout(timer);
    if (!signal.aborted) timer = setTimeout(load, SAVED_WITHIN_MS, tries);
  }

  function update(status) {
    const before = onTheBoard;
    onTheBoard = String(status.game?.id) === id ? version(status.game) : null;
    if (onTheBoard !== before) loadSoon();
  }

  function draw(loaded) {
    const isShown = element.firstChild === layout;
    if (isShown && JSON.stringify(loaded) === JSON.stringify(game)) return;
    if (!isShown) fill(element, layout);
    if (ply === game?.plies) ply = loaded.plies;
    game = loaded;
    fill(about, facts(game, owner));
    if (owner) {
      const { moveCard, lineCard, resultCard } = corrections(game, load, goTo);
      fill(asking, moveCard);
      fill(mending, lineCard, resultCard);
    }
    plot.draw(game);
    plotCard.hidden = game.plies < 2;
    goTo(ply);
  }

  const steps = [
    { key: "Home", sign: "«", label: "Start", go: () => goTo(0) },
    { key: "ArrowLeft", sign: "‹", label: "Previous move", go: () => goTo(ply - 1) },
    { key: "ArrowRight", sign: "›", label: "Next move", go: () => goTo(ply + 1) },
    { key: "End", sign: "»", label: "End", go: () => goTo(Infinity) },
  ];
  const onKey = (event) => {
    const step = isShortcut(event) && steps.find(({ key }) => key === event.key);
    if (!step) return;
    event.preventDefault();
    step.go();
  };
  addEventListener("keydown", onKey, { signal });

  const stepper = h(
    "div.row.spread.stepper",
    steps.map(({ sign, label, go }) => button(sign, go, { "aria-label": label, title: label })),
  );
  const stage = h("div.stage", bars[1].element, board.element, bars[0].element);
  const flip = button("Flip board", () => board.turn(stage.classList.toggle("flipped")));
  const movesCard = card("Moves", h("div.corner", flip), moves.element, spoken);
  const layout = h(
    "div.beside.stepped",
    h("div.sticky", stage, stepper),
    h("div.column", about, asking, movesCard, plotCard, mending),
  );
  const element = h("div");
  signal.addEventListener("abort", () => clearTimeout(timer));
  load();
  return { element, update };
}
