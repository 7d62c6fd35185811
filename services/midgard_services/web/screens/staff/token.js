// A staff token. It is kept apart from the player's, for this tab alone.
import { notePosition, onProblem, postOnce, request, view, worldPath } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { refresh } from "../../core/game.js";
import { amounts, listed } from "../../core/words.js";
import { button, field, form, refuse, submitButton } from "../../ui/controls.js";
import { ask } from "../../ui/dialog.js";
import { card, note } from "../../ui/parts.js";
import { present } from "../../ui/present.js";
import { toast } from "../../ui/toast.js";

const TOKEN = "staff token";
const ROLE = "staff role";

export function isStaff() {
  return sessionStorage.getItem(TOKEN) !== null;
}

/** It only decides what is shown: the server decides who may. */
export function hasRole(...roles) {
  return isStaff() && ["operator", ...roles].includes(sessionStorage.getItem(ROLE));
}

export function staffRequest(method, path, options) {
  return request(method, path, { ...options, token: sessionStorage.getItem(TOKEN) });
}

export function staffView(path, query) {
  return view(path, query, { token: sessionStorage.getItem(TOKEN) });
}

export function staffPost(path, body, method = "POST") {
  return staffRequest(method, worldPath(path), { body });
}

export async function staffCommand(type, fields) {
  const token = sessionStorage.getItem(TOKEN);
  const receipt = await postOnce("/commands", { type, ...fields }, { token });
  notePosition(receipt);
  await Promise.all(await refresh());
  return receipt;
}

/**
 * A button that asks for a command's `fields` and its reason, and sends it. `shape` makes the
 * command's fields of their values.
 */
export function staffOrder(
  label,
  type,
  { heading = `${label}?`, fields = [], shape = (values) => values },
) {
  return button(label, async () => {
    const done = await ask({
      heading,
      content: [
        ...fields,
        field("Reason, which is public", "reason", { maxlength: 500, required: false }),
      ],
      agree: label,
      submit: ({ reason, ...values }) => staffCommand(type, { ...shape(values), reason }),
    });
    if (!done) return;
    const lost = done.events.find(({ type }) => type === "store_overflowed")?.lost;
    toast(
      `It is done, and on the staff record.${lost ? ` The stores had no room for ${amounts(lost)}.` : ""}`,
    );
  });
}

/** As `present`, for a screen that needs an operator's token or one of the other `roles`. */
export function presentToStaff(stage, roles, { load = () => ({}), draw }) {
  const shown = present(stage, {
    load: async () => ({ data: hasRole(...roles) && (await loadOrForget(load)) }),
    draw: ({ data }) => {
      if (!(data && hasRole(...roles))) return tokenCard(roles, shown.reload);
      const forget = () => {
        sessionStorage.removeItem(TOKEN);
        shown.redraw();
      };
      return h(
        "div.stack",
        draw(data),
        h(
          "div.actions",
          note(`You are here as ${sessionStorage.getItem(ROLE)}.`),
          button("Forget the token", forget),
        ),
      );
    },
  });
  return shown;
}

/** A token that has been revoked must not lock the tab out. */
async function loadOrForget(load) {
  try {
    return await load();
  } catch (error) {
    if (error.status !== 401) throw error;
    sessionStorage.removeItem(TOKEN);
    return null;
  }
}

/** No route names a token's role, so it is learnt from what the token may read. */
async function roleOf(token) {
  const may = (asked) =>
    asked.then(
      () => true,
      onProblem((problem) => {
        if (problem.status !== 403) throw problem;
      }),
    );
  const [moderates, analyses] = await Promise.all([
    may(request("GET", "/v1/shared?limit=1", { token })),
    may(view("/events", { limit: 1 }, { token })),
  ]);
  if (!moderates && !analyses) refuse("That is a player's token.");
  if (moderates) return analyses ? "operator" : "moderator";
  return "analyst";
}

function tokenCard(roles, reload) {
  const submit = async (values) => {
    const token = values.token.trim();
    sessionStorage.setItem(ROLE, await roleOf(token));
    sessionStorage.setItem(TOKEN, token);
    await reload();
  };
  return h(
    "div.narrow",
    card(
      "For the keepers of the world",
      note(
        `This page is for ${listed([...roles, "operator"].map((role) => `${role}s`))}. This tab keeps your token until it closes.`,
      ),
      form(
        { class: "inline", submit },
        field("Token", "token", { type: "password", pattern: "[ -~]+" }),
        submitButton("Unlock"),
      ),
    ),
  );
}
