// The alliance's chat and notices.

import { isSitting, postOnce, request, view, worldPath } from "../../core/api.js";
import { each, h } from "../../core/dom.js";
import { game } from "../../core/game.js";
import { markRead } from "../../core/unread.js";
import { terms } from "../../ui/banners.js";
import { reportToStaff } from "../../ui/complaint.js";
import { button, field, form, submitButton } from "../../ui/controls.js";
import { card, empty, entry, list, named, warning } from "../../ui/parts.js";
import { isAtLeast } from "./roles.js";

const SENT = new Intl.DateTimeFormat("en-GB", {
  weekday: "short",
  hour: "2-digit",
  minute: "2-digit",
});

export async function loadHall(path) {
  const [chat, board] = await Promise.all([view(`${path}/chat`), view(`${path}/notices`)]);
  markRead("chat", chat.messages.at(-1)?.id ?? 0);
  return { ...chat, ...board };
}

export function hall({ messages, notices, membership, path, reload }) {
  const { message_length, notice_length } = game.rules.alliances;
  const mayPost = isAtLeast(membership, "hirdman");

  function composer(label, route, maxlength, action) {
    const submit = async (values) => {
      await postOnce(`${path}/${route}`, values);
      await reload();
    };
    if (game.me.mute) return warning(`You are muted${terms(game.me.mute)}`);
    return form(
      { class: "inline", clears: true, submit },
      field(label, "text", { maxlength }),
      submitButton(action),
    );
  }

  function notice({ id, text, player_name }) {
    const takeDown = () => request("DELETE", worldPath(`${path}/notices/${id}`)).then(reload);
    return entry(
      "scroll",
      named(text),
      named(player_name),
      mayPost && button("Take down", takeDown),
    );
  }

  return h(
    "div.split",
    card(
      "Chat",
      // The box is laid out from its foot, so that it stays at the newest message.
      h(
        "div.chat",
        { role: "log", tabindex: 0 },
        messages.length
          ? h("ul", each(messages, message))
          : empty("horn", "The hall is silent. Say something."),
      ),
      composer("Message", "chat", message_length, "Say"),
    ),
    card(
      "Notices",
      list(notices, notice, "Nothing is nailed to the door."),
      mayPost && composer("Notice", "notices", notice_length, "Post"),
    ),
  );
}

function message({ id, player_id, player_name, text, sent_at }) {
  return h(
    "li",
    { class: player_id === game.me.id && "own" },
    h("b", named(player_name)),
    h("small", SENT.format(new Date(sent_at))),
    player_id !== game.me.id &&
      !isSitting() &&
      button(
        "Report",
        () => reportToStaff({ id: player_id, name: player_name }, { about: "chat", message: id }),
        { class: "link" },
      ),
    h("p", named(text)),
  );
}
