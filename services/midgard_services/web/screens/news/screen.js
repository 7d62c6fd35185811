// What staff have announced, and what a new ruleset has changed.
import { view } from "../../core/api.js";
import { acceptRules, ruleChanges } from "../../core/changes.js";
import { h } from "../../core/dom.js";
import { markRead } from "../../core/unread.js";
import { date, title } from "../../core/words.js";
import { button } from "../../ui/controls.js";
import { card, entry, list, named, row, table } from "../../ui/parts.js";
import { present } from "../../ui/present.js";

export function showNews(stage) {
  const { redraw } = present(stage, {
    async load() {
      const { announcements } = await view("/announcements");
      markRead("announcements", announcements[0]?.id ?? 0);
      return announcements;
    },
    draw: (announcements) =>
      h(
        "div.narrow.stack",
        changes(redraw),
        card("Announcements", list(announcements, announcement, "Staff have announced nothing.")),
      ),
  });
}

export function announcement({ by, text, sent_at }, ...actions) {
  return entry("horn", h("p.prose", named(text)), [named(by), ` · ${date(sent_at)}`], actions);
}

function changes(redraw) {
  const figure = (value) => (value?.constructor === Object ? "Present" : String(value ?? "None"));
  const line = ({ path, before, after }) =>
    row([path.map(title).join(" › "), figure(before), figure(after)]);
  const accept = () => {
    acceptRules();
    redraw();
  };
  return (
    ruleChanges().length > 0 &&
    card(
      "The rules have changed",
      table(["Figure", "Before", "Now"], ruleChanges().map(line)),
      h("div.actions", button("I have read this", accept)),
    )
  );
}
