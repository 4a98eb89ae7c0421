// The list of players, and one player's results, accuracy and commonest mistakes.

import { address, get } from "../api.js";
import { card, fill, h, table } from "../dom.js";
import { pagedTable } from "../paged.js";
import { ratingCard } from "../rating-plot.js";
import { counted, resultText, sentence } from "../words.js";

const ASK_AGAIN_MS = 2000;
const INCOMPLETE = "The latest games are not counted yet. That is done while nobody plays.";

const percent = (accuracy) => (accuracy === null ? "" : `${Math.round(accuracy)}%`);
const score = (row) => `${row.wins}–${row.draws}–${row.losses}`;
export const playerLink = (name) => h("a", { href: address("#/player", { name }) }, h("bdi", name));

/** Asks until the answer is complete, and draws each one that differs. */
function untilComplete(ask, draw, signal) {
  let drawn;
  async function again() {
    const answer = await ask().catch((error) => ({ error: error.message }));
    if (signal.aborted) return;
    if (drawn !== (drawn = JSON.stringify(answer))) draw(answer);
    if (!answer.complete) setTimeout(() => signal.aborted || again(), ASK_AGAIN_MS);
  }
  again();
}

/** For the archive. It stays hidden while nobody has a name. */
export function playersCard(signal) {
  const list = h("p.players");
  const element = card("Players", list);
  element.hidden = true;
  const draw = ({ players = [] }) => {
    element.hidden = !players.length;
    fill(
      list,
      players.map((row) => playerLink(row.key)),
    );
  };
  untilComplete(() => get("/api/players"), draw, signal);
  return element;
}

function results(report, facet, title, heading) {
  const row = (each) => {
    const games = address("#/player", { name: report.name, facet, key: each.key, label: each.label });
    const figures = facet === "fault" ? [each.times, each.games] : [score(each), percent(each.accuracy)];
    const cells = figures.map((figure) => h("td.tight", figure));
    return h("tr", h("td", h("a", { href: games }, each.label)), cells);
  };
  const headings = facet === "fault" ? ["Times", "Games"] : ["W–D–L", "Accuracy"];
  const rows = report[facet].map(row);
  return rows.length > 0 && card(title, table([heading, ...headings], h("tbody", rows)));
}

function recentAccuracy({ recent }) {
  const bar = ({ game, accuracy }) => {
    const title = `Game ${game}: ${percent(accuracy)}`;
    const link = h("a", { href: `#/game/${game}`, title, "aria-label": title });
    link.style.height = `${accuracy}%`;
    return link;
  };
  const caption = `The latest ${counted(recent.length, "game")}, oldest first. Lines are 25% apart.`;
  const plot = h("figure", h("div.accuracies", recent.map(bar)), h("figcaption.summary", caption));
  return recent.length > 0 && card("Accuracy over time", plot);
}

function summary(report, owner) {
  const { games, wins, draws, losses, accuracy } = report.overall;
  const record = `${counted(games, "game")}: ${wins} won, ${draws} drawn, ${losses} lost.`;
  const puzzles = h("a.button", { href: address("#/puzzles", { name: report.name }) }, "Solve puzzles");
  return h(
    "section.card.situation",
    h("p.headline", h("bdi", report.name)),
    h("p", record, accuracy !== null && ` Accuracy ${percent(accuracy)}.`),
    !report.complete && h("p.summary", INCOMPLETE),
    owner && report.has_puzzle && h("div.row", puzzles),
  );
}

function gameRow(game) {
  const href = `#/game/${game.id}${game.ply ? `?ply=${game.ply}` : ""}`;
  const link = h("a", { href }, h("bdi", game.white), " – ", h("bdi", game.black));
  return h(
    "tr",
    h("td", link, h("div.note", game.date ?? "undated")),
    h("td.tight", resultText(game.result)),
    h("td.tight", percent(game.accuracy)),
  );
}

function gamesOf({ name, facet, key, label }) {
  const headings = ["White – Black", "Result", "Accuracy"];
  const games = pagedTable("games", headings, gameRow, 30, "/api/player/games");
  games.search({ name, facet, key });
  return h("div.one-list", card(label ?? key, h("p", playerLink(name)), games.element));
}

export function playerView({ owner, filters, signal }) {
  if (filters.facet) return { element: gamesOf(filters) };
  const element = h("div.halves");
  const rating = ratingCard(filters.name);

  function draw(report) {
    if (report.error) {
      const archive = h("a", { href: "#/archive" }, "Back to the archive");
      const nobody = card("No player to show", h("p", sentence(report.error)), archive);
      return fill(element, nobody, rating);
    }
    const left = [
      summary(report, owner),
      rating,
      results(report, "fault", "Commonest mistakes", "Kind"),
      recentAccuracy(report),
      results(report, "month", "By month", "Month"),
    ];
    const right = [
      results(report, "colour", "By colour", "Colour"),
      results(report, "opening", "By opening", "Opening"),
      results(report, "time_control", "By time control", "Time control"),
    ];
    fill(element, h("div.column", left), h("div.column", right));
  }

  untilComplete(() => get("/api/player", { name: filters.name ?? "" }), draw, signal);
  return { element };
}
