// The generated types take what the server takes, and tell events apart by `type`.
import type { components, operations } from "./midgard.js";

type Schemas = components["schemas"];
type Body = operations["send_commands"]["requestBody"]["content"]["application/json"];

export const one: Body = { type: "upgrade_building", village: 1, building: "farm" };
export const waves: Body = [{ type: "raid", village: 1, x: 3, y: -2, units: { bondi: 5 } }];
// @ts-expect-error: a raid needs units
export const unarmed: Body = { type: "raid", village: 1, x: 3, y: -2 };

export function doneAt(receipt: Schemas["Receipt"]): number | undefined {
  for (const event of receipt.events) if (event.type === "build_started") return event.done_ms;
}
