// SQL and its cookbook, for an analyst or an operator.

import { Problem, request } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { counted, moment } from "../../core/words.js";
import { button, form, labelled, submitButton } from "../../ui/controls.js";
import { card, empty, named, note, row, table } from "../../ui/parts.js";
import { present } from "../../ui/present.js";
import { forgetButton, isStaff, runSql, tokenCard } from "./token.js";

const MOST_ROWS = 200;
const FIRST_QUERY = "SELECT name, population FROM players ORDER BY population DESC LIMIT 10";

export function showSql(stage) {
  let cookbook = null;
  let outcome = {};
  const { redraw } = present(stage, {
    async load() {
      cookbook ??= await request("GET", "/v1/cookbook");
      return cookbook;
    },
    draw: ({ recipes }) =>
      isStaff()
        ? h(
            "div.split",
            h("div.stack", editor(run, redraw), card("Answer", answer(outcome))),
            card(
              "Cookbook",
              h(
                "div.recipes",
                recipes.map((each) => button(each.question, () => cook(each))),
              ),
            ),
          )
        : tokenCard(redraw),
  });

  async function run({ query }) {
    const pending = { running: true };
    outcome = pending;
    redraw();
    const result = await runSql(query).catch((error) => {
      if (!(error instanceof Problem)) throw error;
      return { problem: error.message };
    });
    if (outcome === pending) outcome = result;
    redraw();
  }

  function cook(recipe) {
    const text = stage.root.querySelector("textarea");
    text.value = recipe.query;
    text.scrollIntoView({ block: "nearest" });
    return run(recipe);
  }
}

function editor(submit, redraw) {
  const onkeydown = ({ key, ctrlKey, metaKey, target }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) target.form.requestSubmit();
  };
  return card(
    "SQL",
    form(
      { class: "stack", submit },
      labelled(
        "Query",
        h(
          "textarea",
          { name: "query", rows: 8, spellcheck: "false", required: true, onkeydown },
          FIRST_QUERY,
        ),
      ),
      h("div.actions", submitButton("Run", { title: "Ctrl+Enter" }), forgetButton(redraw)),
    ),
  );
}

function answer({ running, problem, columns, rows, as_of_ms, position }) {
  if (running) return h("div.empty.loading", "Casting the runes…");
  if (problem) return h("pre.bad", { role: "alert" }, problem);
  if (!columns) return empty("rune", "Run a query, or pick one from the cookbook.");
  const cell = (value) => named(typeof value === "string" ? value : JSON.stringify(value));
  const cut = rows.length > MOST_ROWS ? `, of which the first ${MOST_ROWS} are shown` : "";
  return [
    note(`${counted(rows.length, "row")}${cut}. As of ${moment(as_of_ms)}, record ${position}.`),
    table(
      columns.map(({ name, type }) => h("span", { title: type }, name)),
      rows.slice(0, MOST_ROWS).map((values) => row(values.map(cell))),
    ),
  ];
}
