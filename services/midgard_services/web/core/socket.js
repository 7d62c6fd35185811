// A WebSocket that quietly comes back.

import { request, worldPath } from "./api.js";
import { pause } from "./pace.js";

const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 15_000;
const FINISHED = 1000;

/** Hands over the frames at `path` until `signal` aborts, or the server has no more to say. */
export async function follow(path, { query = {}, signal, onFrame, onBreak }) {
  let wait = FIRST_WAIT_MS;
  const receive = (frame) => {
    if (frame.type === "error") return;
    wait = FIRST_WAIT_MS;
    onFrame(frame);
  };
  while (!signal.aborted) {
    const code = await listen(path, query, signal, receive).catch(() => null);
    if (code === FINISHED || signal.aborted) return;
    onBreak();
    // The jitter keeps a restarted server from meeting all its players at once.
    await pause(wait * (0.5 + Math.random()));
    wait = Math.min(2 * wait, LONGEST_WAIT_MS);
  }
}

/** Gives the code with which the socket closed. */
async function listen(path, query, signal, receive) {
  const { ticket } = await request("POST", worldPath("/stream-tickets"));
  signal.throwIfAborted();
  const origin = location.origin.replace(/^http/, "ws");
  const search = new URLSearchParams({ ...query, ticket });
  const socket = new WebSocket(`${origin}${worldPath(path)}?${search}`);
  const close = () => {
    if (socket.readyState === WebSocket.CONNECTING) socket.onopen = close;
    else socket.close();
  };
  signal.addEventListener("abort", close);
  socket.onmessage = ({ data }) => signal.aborted || receive(JSON.parse(data));
  const { code } = await new Promise((resolve) => {
    socket.onclose = resolve;
  });
  signal.removeEventListener("abort", close);
  return code;
}
