// SQL and its cookbook, for an analyst or an operator.

import { link, Problem, request, worldPath } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { counted, moment, number } from "../../core/words.js";
import { button, form, submitButton, textArea } from "../../ui/controls.js";
import { download } from "../../ui/download.js";
import { card, empty, named, note, row, table } from "../../ui/parts.js";
import { presentToStaff, staffRequest } from "./token.js";

const PAGE = 200;
const DRAFT = "sql query";
const FIRST_QUERY = "SELECT name, population FROM players ORDER BY population DESC LIMIT 10";

export function showSql(stage) {
  let cookbook = null;
  let outcome = {};
  const { redraw } = presentToStaff(stage, ["analyst"], {
    async load() {
      cookbook ??= await request("GET", "/v1/cookbook");
      return cookbook;
    },
    draw: ({ recipes }) =>
      h(
        "div.split",
        h("div.stack", editor(run), card("Answer", answer(outcome, turnTo))),
        card(
          "Cookbook",
          h(
            "div.recipes",
            recipes.map((each) => button(each.question, () => cook(each))),
          ),
        ),
      ),
  });

  function turnTo(offset) {
    outcome = { ...outcome, offset };
    redraw();
  }

  async function run({ query }) {
    sessionStorage.setItem(DRAFT, query);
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

function runSql(query) {
  return staffRequest("POST", worldPath("/sql"), {
    body: { query, min_position: link.position },
    reviver: keepDigits,
  });
}

/** A number that JavaScript would round is kept as the server wrote it. */
function keepDigits(_key, value, context) {
  const isRounded = typeof value === "number" && !Number.isSafeInteger(value) && context?.source;
  return isRounded ? JSON.rawJSON(context.source) : value;
}

function editor(submit) {
  const onkeydown = ({ key, ctrlKey, metaKey, target }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) target.form.requestSubmit();
  };
  const oninput = ({ target }) => sessionStorage.setItem(DRAFT, target.value);
  return card(
    "SQL",
    form(
      { class: "stack", submit },
      textArea(
        "Query",
        "query",
        { rows: 8, spellcheck: false, onkeydown, oninput },
        sessionStorage.getItem(DRAFT) ?? FIRST_QUERY,
      ),
      h("div.actions", submitButton("Run", { title: "Ctrl+Enter" })),
    ),
  );
}

function asText(value) {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** Text that a spreadsheet would run as a formula gets a quote in front. */
function asCsv(lines) {
  const cell = (value) => {
    const text = value === null ? "" : asText(value);
    const isFormula =
      typeof value === "string" && /^[=+\-@\t\r]/.test(text) && Number.isNaN(Number(text));
    return `"${isFormula ? "'" : ""}${text.replaceAll('"', '""')}"`;
  };
  return lines.map((values) => `${values.map(cell).join(",")}\r\n`).join("");
}

function answer({ running, problem, columns, rows, as_of_ms, position, offset = 0 }, turnTo) {
  if (running) return h("div.empty.loading", "Casting the runes…");
  if (problem) return h("pre.bad", { role: "alert" }, problem);
  if (!columns) return empty("rune", "Run a query, or pick one from the cookbook.");
  const shown = rows.slice(offset, offset + PAGE);
  const part =
    rows.length > PAGE
      ? `, of which ${number(offset + 1)} to ${number(offset + shown.length)} are shown`
      : "";
  const names = columns.map(({ name }) => name);
  return [
    note(`${counted(rows.length, "row")}${part}. As of ${moment(as_of_ms)}, record ${position}.`),
    h(
      "div.actions",
      button("Download CSV", () => download("answer.csv", asCsv([names, ...rows]))),
      button("Download JSON", () => download("answer.json", JSON.stringify({ columns, rows }))),
      rows.length > PAGE && [
        button("Previous", () => turnTo(offset - PAGE), { disabled: !offset }),
        button("Next", () => turnTo(offset + PAGE), { disabled: offset + PAGE >= rows.length }),
      ],
    ),
    table(
      columns.map(({ name, type }) => h("span", { title: type }, name)),
      shown.map((values) => row(values.map((value) => named(asText(value))))),
    ),
  ];
}
