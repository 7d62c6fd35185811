// What the player sees of the witness: its warnings, a report's proof, and their receipts.

import { link } from "../core/api.js";
import { h } from "../core/dom.js";
import { dismissWarning, evidence, proveReport, warning } from "../core/witness.js";
import { button } from "./controls.js";
import { download } from "./download.js";
import { named, note } from "./parts.js";

const WARNINGS = {
  history: "This world's history has been changed, and no restore accounts for it.",
  seed: "This world's seed is not the one that the server had committed to.",
  receipt: "Your last order is not in this world's log as your receipt has it.",
  key: "This world's log is now signed by a key that its old key did not name.",
};
const PROOFS = {
  checking: "is being looked for in the world's signed log…",
  proved: "is in the world's signed log. This browser has checked the proof.",
  refuted: "is NOT in the world's signed log. Save your receipts.",
  unavailable: "could not be checked just now. Open the report again to retry.",
  unsupported: "cannot be checked here: that needs HTTPS and a recent browser.",
};
const proofs = new Map();

export function witnessBanner() {
  const { kind, restores } = warning() ?? {};
  if (!kind) return null;
  return h(
    "div.banner.witness",
    { role: "alert", class: kind !== "restore" && "alarm" },
    h("span", WARNINGS[kind] ?? restores.map(declaration)),
    saveReceiptsButton("Save the evidence"),
    button("Dismiss", dismissWarning),
  );
}

function declaration({ operator, reason, details }) {
  return [
    "History has changed: ",
    named(operator),
    ` restored the world, and declared ${details.dropped ?? "some"} records dropped. `,
    reason ? ["The reason given: ", named(reason), " "] : "No reason was given. ",
  ];
}

/** For a report's `ontoggle`. */
export function provingOnOpen(report) {
  return async ({ currentTarget }) => {
    if (!currentTarget.open || proofs.get(placeOf(report)) === "proved") return;
    proofs.set(placeOf(report), "checking");
    proofs.set(placeOf(report), await proveReport(report));
  };
}

export function proofNote(report) {
  const state = proofs.get(placeOf(report)) ?? "checking";
  const words = `Record ${report.position} ${PROOFS[state]}`;
  return h(state === "refuted" ? "p.warning" : "p.note", words);
}

function placeOf({ position, event }) {
  return JSON.stringify([link.epoch, position, event]);
}

export function saveReceiptsButton(label = "Save my receipts") {
  return button(label, async () => {
    download(`${link.world}-receipts.json`, JSON.stringify(await evidence()));
  });
}

export function publishingNote() {
  return note(
    "After the round, its whole log may be published so that anyone can check it. That shows",
    " every order that you gave and when, and every name that you used, even if your account has",
    " been erased. It never holds your password, address, mail or chat.",
  );
}
