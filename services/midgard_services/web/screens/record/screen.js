// The public record of all that staff have done to the world.
import { view } from "../../core/api.js";
import { currentAtlas } from "../../core/atlas.js";
import { h } from "../../core/dom.js";
import { game } from "../../core/game.js";
import {
  amounts,
  date,
  duration,
  listed,
  moment,
  plain,
  title,
  villageName,
} from "../../core/words.js";
import { card, entry, list, named, note, pager, playerLink } from "../../ui/parts.js";
import { present } from "../../ui/present.js";

const PAGE = 50;

export function showRecord(stage) {
  const offset = Number(stage.query.offset ?? 0);
  present(stage, {
    async load() {
      const [page, atlas] = await Promise.all([
        view("/staff-actions", { limit: PAGE, offset }),
        currentAtlas(),
      ]);
      return { ...page, atlas };
    },
    draw: ({ actions, next_offset: next, atlas }) =>
      h(
        "div.narrow",
        card(
          "What staff have done",
          note(
            "Every order by which an operator or a moderator changes the world is in its log, and is listed here, the oldest first.",
          ),
          list(
            actions,
            (action) => line(action, atlas),
            "Nothing yet.",
            ({ position }) => position,
          ),
          pager("record", {}, { offset, size: PAGE, next }),
        ),
      ),
  });
}

function detailInWords([name, value], atlas) {
  if (name === "player" || name === "winner")
    return [`${name} `, playerLink({ id: value, name: atlas.player(value) })];
  if (name === "village") return villageName(atlas.villages.find(({ id }) => id === value));
  if (name === "alliance") return named(atlas.alliance(value));
  if (name === "speed_thousandths") return `speed ×${value / 1000}`;
  if (name === "ms") return `${duration(value * game.world.speed)} of game time`;
  if (name.endsWith("_us")) return `${plain(name.slice(0, -3))} ${date(value / 1000)}`;
  return [`${plain(name)} `, named(typeof value === "object" ? amounts(value) : String(value))];
}

function line({ at_ms, operator, moderator, type, reason, details, withheld, refusal }, atlas) {
  const given = Object.entries(details).filter(([, value]) => value !== null);
  return entry(
    "gavel",
    [
      title(type),
      h("small", `${moment(at_ms)} · by `, named(operator), moderator && ", a moderator"),
    ],
    [
      h(
        "div",
        given.map((detail, place) => [place > 0 && " · ", detailInWords(detail, atlas)]),
      ),
      reason && h("div", "Reason: ", named(reason)),
      withheld.length > 0 && h("div", `Shown after the round: ${listed(withheld.map(plain))}.`),
    ],
    refusal && h("span.note", "Had no effect"),
  );
}
