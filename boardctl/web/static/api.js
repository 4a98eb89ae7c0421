// Talks to the daemon. A refusal is thrown, and main.js shows whatever nobody catches.

const RETRY_MS = 1000;
const SILENCE_MS = 25000; // the daemon repeats itself every ten seconds

export class Refusal extends Error {}

export function request(method, path, body) {
  const headers = { "Content-Type": "application/json" };
  // With keepalive, a button's release still arrives when the tab is closed on it.
  const keepalive = method !== "GET";
  return answerTo(path, { method, headers, body: JSON.stringify(body), keepalive });
}

export const upload = (path, file, type) =>
  answerTo(path, { method: "POST", headers: { "Content-Type": type }, body: file });

async function answerTo(path, options) {
  let response;
  try {
    response = await fetch(path, options);
  } catch {
    throw new Refusal("the board does not answer");
  }
  if (response.status === 401) location.reload();
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Refusal(answer.error ?? `the board answered ${response.status}`);
  return answer;
}

export const address = (path, query) => `${path}?${new URLSearchParams(query)}`;

export const get = (path, query) => request("GET", query ? address(path, query) : path);

/** Keeps a stream of events open until `signal` aborts. */
export function follow(path, { onEvent, onLost, signal }) {
  let source, timer;
  const close = () => {
    source?.close();
    clearTimeout(timer);
  };
  const lose = () => {
    close();
    timer = setTimeout(open, RETRY_MS);
    onLost?.();
  };
  const open = () => {
    close();
    // A browser allows six connections to a host, so a hidden tab gives its own back.
    if (document.hidden) return;
    source = new EventSource(path);
    timer = setTimeout(lose, SILENCE_MS);
    source.onerror = lose;
    source.onmessage = (event) => {
      clearTimeout(timer);
      timer = setTimeout(lose, SILENCE_MS);
      onEvent(JSON.parse(event.data));
    };
  };
  document.addEventListener("visibilitychange", open, { signal });
  signal?.addEventListener("abort", close);
  open();
}
