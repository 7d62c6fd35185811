// Mail between players.
import { link, postOnce, request, view, worldPath } from "../../core/api.js";
import { currentAtlas } from "../../core/atlas.js";
import { each, h } from "../../core/dom.js";
import { game } from "../../core/game.js";
import { noteLatest } from "../../core/unread.js";
import { counted, date, isolated } from "../../core/words.js";
import { terms } from "../../ui/banners.js";
import { reportToStaff } from "../../ui/complaint.js";
import {
  button,
  checkbox,
  complain,
  field,
  form,
  submitButton,
  textArea,
  valuesOf,
} from "../../ui/controls.js";
import { ask } from "../../ui/dialog.js";
import { enter } from "../../ui/fields.js";
import { icon } from "../../ui/icons.js";
import { playerNamed } from "../../ui/lookup.js";
import {
  address,
  card,
  empty,
  entry,
  linkButton,
  list,
  named,
  playerLink,
  tabs,
  warning,
} from "../../ui/parts.js";
import { present } from "../../ui/present.js";
import { toast } from "../../ui/toast.js";

export function showMail(stage) {
  const { after } = stage.query;
  const folder = stage.query.folder === "sent" ? "sent" : "inbox";
  const change = async (method, path, done) => {
    await request(method, worldPath(path));
    if (done) toast(done);
    await reload();
  };
  const answer = ({ from_name, subject }) => {
    const { elements } = stage.root.querySelector("form");
    enter(elements.to, from_name);
    enter(elements.subject, subject.startsWith("Re: ") ? subject : `Re: ${subject}`.slice(0, 100));
    elements.text.focus();
  };
  const { reload } = present(stage, {
    async load() {
      const page = await view("/mail", { folder, after });
      noteLatest("mail", page.unread);
      return underPresentNames(page, await currentAtlas({ exact: true }));
    },
    draw: ({ messages, unread, blocked, next }) =>
      h(
        "div.split",
        h(
          "div.stack",
          h(
            "div.pills",
            tabs("Folders", [
              [`Inbox${unread ? ` (${unread})` : ""}`, "#mail", folder === "inbox"],
              ["Sent", address("mail", { folder: "sent" }), folder === "sent"],
            ]),
          ),
          card(
            folder === "sent" ? "Sent" : "Inbox",
            messages.length
              ? h(
                  "div",
                  each(messages, (mail) => letter(mail, folder, change, answer)),
                )
              : empty("mail", "There is no mail here."),
            next && h("div.actions.pager", linkButton("Older", "mail", { folder, after: next })),
          ),
        ),
        h(
          "div.stack",
          card("Write", composer(stage.query, reload)),
          blocked.length > 0 && blocks(blocked, change),
        ),
      ),
  });
}

function underPresentNames(page, atlas) {
  const messages = page.messages.map((mail) => ({
    ...mail,
    from_name: atlas.player(mail.from_id, mail.from_name),
    to_name: atlas.player(mail.to_id, mail.to_name),
  }));
  const blocked = page.blocked.map(({ id, name }) => ({ id, name: atlas.player(id, name) }));
  return { ...page, messages, blocked };
}

function letter(mail, folder, change, answer) {
  const { id, from_id, from_name, to_name, alliance_id, subject, text, sent_at } = mail;
  const isNew = folder === "inbox" && !mail.read;
  const sender = { id: from_id, name: from_name };
  const ontoggle = ({ target }) =>
    target.open && isNew && change("PUT", `/mail/${id}/read`).catch(complain);
  const asking =
    (heading, content, agree, ...what) =>
    async () =>
      (await ask({ heading, content, agree })) && change(...what);
  const to = (folder === "sent" || alliance_id) && [" to ", named(to_name)];
  return h(
    "details.report",
    { ontoggle },
    h(
      "summary.entry",
      h("span.emblem", icon("mail")),
      h(
        "span.words",
        named(subject),
        h("span.note", "From ", named(from_name), to, ` · ${date(sent_at)}`),
      ),
      isNew && h("b.good", "New"),
    ),
    h(
      "div.stack",
      h("p.prose", named(text)),
      h(
        "div.actions",
        folder === "inbox" && [
          !game.me.mute && !game.me.ban && button("Reply", () => answer(mail)),
          button("Report", () => reportToStaff(sender, { about: "mail", message: id })),
          button(
            "Block",
            asking(
              `Block ${isolated(from_name)}?`,
              "You get no more mail from them until you unblock them.",
              "Block",
              "PUT",
              `/blocks/${from_id}`,
              `${isolated(from_name)} is blocked.`,
            ),
          ),
        ],
        button(
          "Delete",
          asking(
            "Delete this mail?",
            "Your copy is gone for good.",
            "Delete",
            "DELETE",
            `/mail/${id}`,
            "The mail is deleted.",
          ),
        ),
      ),
    ),
  );
}

function composer(query, reload) {
  const { id, mute, ban, alliance_id } = game.me;
  if (mute || ban) return warning(`You are ${ban ? "banned" : "muted"}${terms(ban ?? mute)}`);
  // The draft outlasts a look at another screen.
  const drawer = `mail draft ${link.world} ${id}`;
  const draft = JSON.parse(sessionStorage.getItem(drawer)) ?? {};
  const oninput = ({ currentTarget }) =>
    sessionStorage.setItem(drawer, JSON.stringify(valuesOf(currentTarget)));
  const submit = async ({ to, toAll, subject, text }, sent) => {
    const addressee = toAll ? { alliance: alliance_id } : { to: (await playerNamed(to)).id };
    const { to_name, delivered } = await postOnce("/mail", { ...addressee, subject, text });
    toast(`Your mail went to ${toAll ? counted(delivered, "member") : isolated(to_name)}.`);
    for (const name of ["subject", "text"]) enter(sent.elements[name], "");
    await reload();
  };
  return form(
    { class: "stack", submit, oninput },
    field("To", "to", { value: query.to ?? draft.to, required: false }),
    alliance_id &&
      checkbox("To my whole alliance instead", "toAll", {
        checked: Boolean(draft.toAll) && !query.to,
      }),
    field("Subject", "subject", { value: draft.subject, maxlength: 100 }),
    textArea("Text", "text", { rows: 6, maxlength: 4000, class: "prose" }, draft.text),
    submitButton("Send the mail"),
  );
}

function blocks(blocked, change) {
  const line = (player) =>
    entry(
      "person",
      playerLink(player),
      "",
      button("Unblock", () =>
        change(
          "DELETE",
          `/blocks/${player.id}`,
          `${isolated(player.name)} may write to you again.`,
        ),
      ),
    );
  return card("Blocked", list(blocked, line));
}
