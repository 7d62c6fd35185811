// Reporting a player, a name or a message to staff.
import { request, worldPath } from "../core/api.js";
import { isolated } from "../core/words.js";
import { labelled, select, textArea } from "./controls.js";
import { ask } from "./dialog.js";
import { toast } from "./toast.js";

const TOPICS = [
  ["player", "What they do"],
  ["name", "A name of theirs"],
];

/** With a `message`, `about` is "mail" or "chat". Without, the player chooses. */
export async function reportToStaff({ id: player, name }, { about, message } = {}) {
  const sent = await ask({
    heading: `Report ${isolated(name)} to staff?`,
    content: [
      message ? "Staff get a copy of the message." : labelled("About", select("about", TOPICS)),
      textArea("What is wrong", "text", { maxlength: 1000, rows: 3, required: !message }),
    ],
    agree: "Report",
    submit: (values) =>
      request("POST", worldPath("/complaints"), { body: { player, about, message, ...values } }),
  });
  if (sent) toast("Staff have your report. Their answer will be on your account's page.");
}
