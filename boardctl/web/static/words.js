// How the page puts things.

const KINDS = { k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" };
const RESULTS = { "1-0": "1–0", "0-1": "0–1", "1/2-1/2": "½–½", "*": "?" };

export const DRAW = "1/2-1/2";

export const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;

export const dotted = (...parts) => parts.filter(Boolean).join(" · ");

export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export const pieceName = (symbol) =>
  `${symbol < "a" ? "white" : "black"} ${KINDS[symbol.toLowerCase()]}`;

export const resultText = (result) => RESULTS[result];

export const controlText = (control) => (control === "none" ? "No clock" : control);

export const moveLabel = (ply, san) => `${Math.ceil(ply / 2)}${ply % 2 ? "." : "…"} ${san}`;

export function variantText({ variant, position }) {
  if (variant === "chess960") return position == null ? "Chess960" : `Chess960 no. ${position}`;
  return { threecheck: "Three-check", kingofthehill: "King of the Hill" }[variant];
}

export function outcome(game) {
  if (!game.over) return "In play";
  if (game.result === "*") return "No result yet";
  const how = game.reason && game.reason !== "players" ? ` (${game.reason})` : "";
  return (game.winner === null ? "Drawn" : `${game.winner} won`) + how;
}

/** As on the OLED: rounded down, with tenths when time is low. */
export function clockText(left) {
  if (left < 20) return (Math.floor(left * 10 + 1e-6) / 10).toFixed(1);
  const padded = (number) => String(Math.floor(number) % 60).padStart(2, "0");
  const head =
    left < 3600 ? Math.floor(left / 60) : `${Math.floor(left / 3600)}:${padded(left / 60)}`;
  return `${head}:${padded(left)}`;
}

/** One line on what is happening at the board. */
export function situation(status) {
  const { game, clock } = status;
  if (status.screen === "off") return "Powering off";
  if (status.screen === "doctor") return "The board is being checked";
  if (status.playing && game) {
    const last = game.plies ? moveLabel(game.plies, game.san.at(-1)) : "";
    const mover = game.plies % 2 ? game.black : game.white;
    return dotted(last, `${mover} to move`, clock && !clock.running && "clock stopped");
  }
  if (status.question)
    return status.question === game?.id ? "Who won?" : "Who won the earlier game?";
  if (status.screen === "result" && game) return outcome(game);
  const ready = !status.fill.length && !status.clear.length && status.screen !== "setup";
  return dotted(ready ? "Ready" : "Set up the pieces", `${status.next_white} has White`);
}

/** What needs somebody's attention. */
export function troubles(status) {
  const list = (label, squares) =>
    squares.length > 0 &&
    `${label} ${squares.length > 8 ? counted(squares.length, "square") : squares.join(" ")}`;
  const resting = status.screen === "result" || status.screen === "asking";
  return [
    !resting && dotted(list("Put a piece on", status.fill), list("Clear", status.clear)),
    ...Object.entries(status.faults).map(([kind, squares]) => list(`Switch ${kind}:`, squares)),
    ...status.stuck_buttons.map((end) => `${status.seats[end]}’s button is stuck`),
    status.disk,
    status.scanner,
    status.broadcast?.trouble && `Broadcast: ${status.broadcast.trouble}`,
  ].filter(Boolean);
}
