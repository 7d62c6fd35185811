// A player's orders and what befell them, for an operator.
import { knownAtlas } from "../../core/atlas.js";
import { each, h } from "../../core/dom.js";
import { amounts, moment, plain, title } from "../../core/words.js";
import { button } from "../../ui/controls.js";
import { card, linkButton, named, note } from "../../ui/parts.js";
import { showExplanation } from "../reports/explanation.js";
import { staffView } from "./token.js";

export function historyCard({ steps, next }, { id }) {
  return card(
    "History",
    steps.length
      ? h(
          "div",
          each(steps, step, ({ position }) => position),
        )
      : note("Nothing in this stretch of the log."),
    next && h("div.actions.pager", linkButton("Earlier", "moderate", { id, after: next })),
  );
}

function author({ operator, name, sitter, under_reset }) {
  return [
    " · by ",
    named(operator ?? name ?? ""),
    sitter && [", through the sitter ", named(knownAtlas().player(sitter))],
    under_reset && ", under a password that staff set",
  ];
}

function inShort({ type, resources, units, source, source_id, sink, sink_id }) {
  if (!sink) return title(type);
  const holder = (kind, id) => (id ? `${plain(kind)} ${id}` : plain(kind));
  return `${amounts(resources ?? units)} went from ${holder(source, source_id)} to ${holder(sink, sink_id)}`;
}

function step({ position, at_ms, order, due, refusal, events }) {
  const isBattle = events.some(({ type }) => type === "battle_fought");
  const cause = isBattle ? "Battle" : title(order?.command.type ?? due?.kind ?? "record");
  return h(
    "details.report",
    h(
      "summary.entry",
      h(
        "span.words",
        h("span", cause),
        h("span.note", `${moment(at_ms)} · record ${position}`, order && author(order)),
      ),
      refusal && h("b.bad", "Refused"),
    ),
    h(
      "div.stack",
      refusal && h("p", refusal.detail),
      isBattle &&
        h(
          "div",
          button("How it was decided", async () =>
            showExplanation(await staffView(`/battles/${position}`)),
          ),
        ),
      h(
        "ul",
        events.map((event) => h("li", inShort(event))),
      ),
      h(
        "details",
        h("summary", "As the log has it"),
        h(
          "pre",
          [order?.command, ...events]
            .filter(Boolean)
            .map((part) => JSON.stringify(part))
            .join("\n"),
        ),
      ),
    ),
  );
}
