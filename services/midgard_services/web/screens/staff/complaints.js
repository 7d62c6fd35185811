// What players have reported, and which accounts share an address or a device.
import { currentAtlas, knownAtlas } from "../../core/atlas.js";
import { h } from "../../core/dom.js";
import { counted, date, title } from "../../core/words.js";
import { button, textArea } from "../../ui/controls.js";
import { ask } from "../../ui/dialog.js";
import { address, card, entry, linkButton, list, named, note, tabs } from "../../ui/parts.js";
import { presentToStaff, staffPost, staffRequest, staffView } from "./token.js";

const TOPICS = { player: "conduct", name: "a name", mail: "a mail", chat: "a chat message" };

export function caseLink({ id, name }) {
  const present = knownAtlas().player(id, name);
  const former = present !== name && [", once ", named(name)];
  return h("a", { href: address("moderate", { id }) }, named(present), former);
}

export function showComplaints(stage) {
  const { status = "open", after } = stage.query;
  const links = ["open", "closed"].map((name) => [
    title(name),
    address("complaints", { status: name }),
    name === status,
  ]);
  const { reload } = presentToStaff(stage, ["moderator"], {
    async load() {
      const [page, { shared }] = await Promise.all([
        staffView("/complaints", { status, after }),
        staffRequest("GET", "/v1/shared"),
        currentAtlas({ exact: true }),
      ]);
      return { ...page, shared };
    },
    draw: ({ complaints, open, next, shared }) =>
      h(
        "div.split",
        card(
          ["Reported by players", h("small", `${open} open`)],
          h("div.pills", tabs("Status", links)),
          list(complaints, (each) => complaint(each, reload), "There are none."),
          next &&
            h("div.actions.pager", linkButton("Later ones", "complaints", { status, after: next })),
        ),
        sharedCard(shared),
      ),
  });
}

function complaint(
  {
    id,
    from_id,
    from_name,
    player_id,
    player_name,
    about,
    text,
    evidence,
    sent_at,
    closed_by,
    resolution,
  },
  reload,
) {
  const close = () =>
    ask({
      heading: "Close this report?",
      content: textArea("Your answer, which its author can read", "text", {
        maxlength: 1000,
        required: false,
      }),
      agree: "Close the report",
      submit: (body) => staffPost(`/complaints/${id}/resolution`, body, "PUT"),
    }).then(reload);
  return entry(
    "gavel",
    [
      h("span", caseLink({ id: player_id, name: player_name }), `, for ${TOPICS[about]}`),
      h("small", "by ", caseLink({ id: from_id, name: from_name }), ` · ${date(sent_at)}`),
    ],
    [
      h("p.prose", named(text)),
      evidence && h("blockquote.prose", named(evidence)),
      closed_by && h("p", "Closed by ", named(closed_by), ". ", named(resolution ?? "")),
    ],
    !closed_by && button("Close", close),
  );
}

export function sharedCard(shared) {
  const line = ({ kind, count, accounts }) =>
    entry(
      "people",
      `${counted(count, "account")} on one ${kind}`,
      h("span.chips", accounts.map(caseLink)),
    );
  return card(
    "Shared addresses and devices",
    note(
      "These are of the last 30 days. A household shares them too, so they prove nothing alone.",
    ),
    list(shared, line, "None are shared.", ({ kind, label }) => kind + label),
  );
}
