// One game in full from the archive, kept level with the status, which can be ahead of it.

import { get } from "./api.js";

const SAVED_WITHIN_MS = 300;
const MOST_TRIES = 10;

const version = (game) => JSON.stringify([game.revision, game.played, game.result, game.white]);

export function storedGame(signal, onLoad, onError) {
  let lastId, onTheBoard, timer;
  signal.addEventListener("abort", () => clearTimeout(timer));

  async function load(id, tries = 1) {
    lastId = id;
    const loaded = await get(`/api/games/${encodeURIComponent(id)}`).catch(onError);
    const isBehind = onTheBoard && onTheBoard !== (loaded && version(loaded));
    if (isBehind && tries < MOST_TRIES) loadSoon(tries + 1);
    if (loaded && String(id) === String(lastId)) onLoad(loaded);
  }

  function loadSoon(tries) {
    clearTimeout(timer);
    if (!signal.aborted) timer = setTimeout(load, SAVED_WITHIN_MS, lastId, tries);
  }

  /** `game` is the status's, or null if that is another. */
  function follow(game) {
    const before = onTheBoard;
    onTheBoard = game && version(game);
    lastId = game?.id ?? lastId;
    if (lastId && onTheBoard !== before) loadSoon();
  }

  return { load, follow };
}

/** The game as it would be with this line in place of its own moves. */
export function withLine(game, line) {
  const shared = line.ply - 1;
  const isShared = (ply) => ply <= shared;
  return {
    plies: shared + line.line.length,
    branch: line.ply,
    played: [...game.played.slice(0, shared), ...line.line],
    labels: [...game.labels.slice(0, shared), ...line.labels],
    positions: [...game.positions.slice(0, shared + 1), ...line.positions],
    clocks: game.clocks.slice(0, shared),
    doubtful: game.doubtful.filter(isShared),
    illegal: game.illegal.filter(isShared),
  };
}
