// A client as one would write it on the generated types, with no cast but that of a parsed frame.
// deploy/check-schemas compiles it under --strict, and runs it against a real server.
import assert from "node:assert/strict";
import { on } from "node:events";
import createClient from "openapi-fetch";
import WebSocket from "ws";
import type { components, paths } from "./midgard.js";

type Schemas = components["schemas"];

const address = process.argv[2];
const api = createClient<paths>({ baseUrl: address });
const path = { world: "main" };

function must<T>(answer: { data?: T; error?: Schemas["Problem"] }): T {
  if (answer.data === undefined) throw new Error(`${answer.error?.code}: ${answer.error?.detail}`);
  return answer.data;
}

const form = { name: "Astrid", password: "a long password" };
const { token } = must(await api.POST("/v1/accounts", { body: form }));
const call = { params: { path }, headers: { Authorization: `Bearer ${token}` } };

async function send(body: Schemas["Command"]) {
  return must(await api.POST("/v1/worlds/{world}/commands/one", { ...call, body }));
}

const joined = await send({ type: "join_world" });
const fresh = { ...call, params: { path, query: { min_position: joined.position } } };
const [home] = must(await api.GET("/v1/worlds/{world}/villages", fresh)).villages;

const { cost } = must(
  await api.POST("/v1/worlds/{world}/quotes/building_cost", {
    ...call,
    body: { type: "building_cost", building: "farm", level: 1 },
  }),
);
assert(home.stock.wood >= cost.wood);
const built = await send({ type: "upgrade_building", village: home.id, building: "farm" });
assert.deepEqual(built.events.find((event) => event.type === "build_queued")?.paid, cost);

const [refused] = must(
  await api.POST("/v1/worlds/{world}/commands/list", { ...call, body: [{ type: "join_world" }] }),
);
assert("code" in refused && refused.code === "already_joined");

const { villages } = must(await api.GET("/v1/worlds/{world}/atlas/named", fresh));
assert.deepEqual(
  villages.map(({ x, y }) => Math.hypot(x - home.x, y - home.y)),
  [0],
);

const { ticket } = must(await api.POST("/v1/worlds/{world}/stream-tickets", call));
const query = new URLSearchParams({ ticket, after: String(joined.position) });
const socket = new WebSocket(`${address.replace("http", "ws")}/v1/worlds/main/stream?${query}`);
for await (const [text] of on(socket, "message")) {
  const frame: Schemas["StreamFrame"] = JSON.parse(String(text));
  assert(frame.type !== "error");
  if (frame.type === "record" && frame.position === built.position) {
    assert.deepEqual(frame.events, built.events);
    break;
  }
}
socket.close();
console.log("The TypeScript client played.");
