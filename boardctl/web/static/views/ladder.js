// The ratings, and who scored what against whom in an evening or a season.

import { address, get } from "../api.js";
import { button, card, field, fill, form, h, table, whenChanged } from "../dom.js";
import { playerLink } from "./players.js";
import { rosterCard } from "./roster.js";

const FIRST_ROWS = 50;
const NONE = "No rated games yet. A game is rated once it has a result and two named players.";

const pointsText = (points) => String(points).replace(/^0\.5$|\.5$/, "½");

function ladderRow(row, named) {
  return h(
    "tr",
    h("td.tight.note", row.rank),
    h("td", row.computer ? row.name : named(row.name)),
    h("td.tight", h("strong", row.rating), h("span.note", ` ± ${row.uncertainty}`)),
    h("td.tight", `${row.wins}–${row.draws}–${row.losses}`),
  );
}

export function ladderTable(rows, named) {
  const lines = rows.map((row) => ladderRow(row, named));
  return table(["No.", "Player", "Rating", "W–D–L"], h("tbody", lines));
}

function ladderCard() {
  const body = h("div", h("p.summary", "Working it out…"));
  let most = FIRST_ROWS;

  function draw(rows) {
    if (!rows.length) return fill(body, h("p.summary", NONE));
    const showAll = () => {
      most = Infinity;
      draw(rows);
    };
    fill(
      body,
      ladderTable(rows.slice(0, most), playerLink),
      rows.length > most && button(`Show all ${rows.length}`, showAll),
    );
  }

  const load = async () => draw((await get("/api/ladder")).players);
  return { element: card("Ladder", body), load };
}

function crossTable({ rows, players }) {
  if (!rows.length) return h("p.summary", "No rated games on those days.");
  const score = ([points, games]) => [pointsText(points), h("span.note", `/${games}`)];
  const line = (row, place) =>
    h(
      "tr",
      h("th", { scope: "row" }, `${place + 1} `, h("bdi", row.name)),
      h("td", h("strong", score([row.points, row.games]))),
      row.against.map((each, other) => h(other === place ? "td.self" : "td", each && score(each))),
    );
  const headings = ["Player", "Total", ...rows.map((_, place) => place + 1)];
  const best = players > rows.length && ` These are the best ${rows.length} of ${players} players.`;
  return [
    h("div.cross-table", { tabindex: 0 }, table(headings, h("tbody", rows.map(line)))),
    h("p.summary", "Points, and the games that they came from.", best),
  ];
}

function crossCard(filters) {
  const inputs = ["since", "until"].map((name) => h("input", { name, type: "date" }));
  const body = h("div");
  let days = { since: filters.since ?? "", until: filters.until ?? "" };

  async function load() {
    const asked = days;
    const answer = await get("/api/ladder/cross", asked);
    if (asked !== days) return;
    for (const input of inputs) {
      if (input !== document.activeElement) input.value = answer[input.name] ?? "";
    }
    fill(body, crossTable(answer));
  }

  function choose() {
    days = Object.fromEntries(inputs.map((input) => [input.name, input.value]));
    history.replaceState(null, "", address("#/ladder", days));
    load();
  }

  const finder = form(choose, h("div.row.names", field("From", inputs[0]), field("To", inputs[1])));
  finder.addEventListener("change", choose);
  return { element: card("Cross-table", finder, body), load };
}

export function ladderView({ owner, filters }) {
  const ladder = ladderCard();
  const others = [crossCard(filters), ...(owner ? [rosterCard()] : [])];
  const load = whenChanged(() => [ladder, ...others].forEach((each) => each.load()));
  const right = others.map((each) => each.element);
  return {
    element: h("div.halves", h("div.column", ladder.element), h("div.column", right)),
    update: ({ revision, match, game }) =>
      load(revision, match.players, match.wins, match.drawn, game?.over && game.revision),
  };
}
