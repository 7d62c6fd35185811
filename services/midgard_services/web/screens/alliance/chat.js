// The alliance's chat and notices.

import { postOnce, request, view, worldPath } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { game } from "../../core/game.js";
import { button, field, form, submitButton } from "../../ui/controls.js";
import { card, empty, entry, list, named } from "../../ui/parts.js";
import { isAtLeast } from "./roles.js";

const SENT = new Intl.DateTimeFormat("en-GB", {
  weekday: "short",
  hour: "2-digit",
  minute: "2-digit",
});

export async function loadHall(path) {
  const [chat, board] = await Promise.all([view(`${path}/chat`), view(`${path}/notices`)]);
  return { ...chat, ...board };
}

export function hall({ messages, notices, membership, path, reload }) {
  const { message_length, notice_length } = game.rules.alliances;
  const mayPost = isAtLeast(membership, "hirdman");

  function composer(label, route, maxlength, action) {
    const submit = async (values, element) => {
      await postOnce(`${path}/${route}`, values);
      element.reset();
      await reload();
    };
    return form(
      { class: "inline", submit },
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
          ? h("ul", messages.map(message))
          : empty("horn", "The hall is silent. Say something."),
      ),
      composer("Message", "chat", message_length, "Say"),
    ),
    card(
      "Notices",
      list(notices.map(notice), "Nothing is nailed to the door."),
      mayPost && composer("Notice", "notices", notice_length, "Post"),
    ),
  );
}

function message({ player_id, player_name, text, sent_at }) {
  return h(
    "li",
    { class: player_id === game.me.id && "own" },
    h("b", named(player_name)),
    h("small", SENT.format(new Date(sent_at))),
    h("p", named(text)),
  );
}
