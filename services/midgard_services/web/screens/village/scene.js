// The village as a picture: the hall in the middle, buildings around it, and fields outside.

import { h } from "../../core/dom.js";
import { game, levelOf } from "../../core/game.js";
import { title } from "../../core/words.js";
import { drawing } from "../../ui/icons.js";
import { backdrop, fieldOf, house, shape, stakedGround } from "./scenery.js";

const MIDDLE = { x: 400, y: 385 };
const ROOFS = ["#8a6a34", "#5d7040", "#6d5a48"];

/** Every copy of every building, with its level. */
export function plots() {
  return Object.entries(game.village.buildings).flatMap(([building, levels]) =>
    levels.map((level, index) => ({ building, index, level, ...game.rules.buildings[building] })),
  );
}

export function isSamePlot(one, other) {
  return one.building === other.building && one.index === other.index;
}

export function plotName({ building, index }) {
  const hasCopies = game.rules.buildings[building].copies > 1;
  return hasCopies
    ? `${title(building)} ${String.fromCharCode(65 + (index % 26))}`
    : title(building);
}

export function scene(chosen, choose) {
  const all = plots();
  const isHall = ({ building }) => building === "great_hall";
  const placed = [
    ...ring(
      all.filter((plot) => plot.produces),
      345,
      180,
    ),
    ...ring(
      all.filter((plot) => !plot.produces && !isHall(plot)),
      200,
      98,
    ),
    ...all.filter(isHall).map((plot) => ({ ...plot, x: MIDDLE.x, y: MIDDLE.y + 22 })),
  ];
  const yard = { cx: MIDDLE.x, cy: MIDDLE.y - 6, rx: 268, ry: 136 };
  return backdrop(
    { class: "scene", role: "group", "aria-label": "The village" },
    h("ellipse", { ...yard, fill: "#7d7448", opacity: 0.55 }),
    h("ellipse", { ...yard, rx: 130, ry: 58, fill: "#a08d5c", opacity: 0.45 }),
    palisade(yard, levelOf("wall")),
    placed.sort((a, b) => a.y - b.y).map((plot) => site(plot, isSamePlot(plot, chosen), choose)),
  );
}

function ring(members, across, down) {
  return members.map((plot, place) => {
    const angle = (2 * Math.PI * (place + 0.5)) / members.length;
    // Nudged away from the narrow ends of the ellipse, where plots would overlap.
    const even = angle - 0.13 * Math.sin(2 * angle);
    return {
      ...plot,
      x: MIDDLE.x + across * Math.sin(even),
      y: MIDDLE.y + 6 - down * Math.cos(even),
    };
  });
}

function palisade({ cx, cy, rx, ry }, level) {
  const count = level ? 190 : 60;
  const stakes = Array.from({ length: count }, (_, n) => {
    const angle = (2 * Math.PI * n) / count;
    return `M${(cx + rx * Math.cos(angle)).toFixed(1)} ${(cy + ry * Math.sin(angle)).toFixed(1)}v${level ? -9 - level : -4}`;
  });
  return shape(stakes.join(""), "none", {
    stroke: "#5b3d22",
    "stroke-width": level ? 6 : 2.5,
    "stroke-linecap": "round",
  });
}

function building(plot) {
  if (plot.produces) return h("g", { opacity: plot.level ? 1 : 0.6 }, fieldOf(plot.produces));
  if (plot.building === "great_hall") return h("g", { transform: "scale(2)" }, house("#8f3a2b"));
  const sign = shape(drawing(plot.building), "none", {
    class: "sign",
    transform: plot.level ? "translate(3 -35) scale(.75)" : "translate(-10 -19) scale(.85)",
  });
  return [plot.level ? house(ROOFS[plot.building.length % ROOFS.length]) : stakedGround(), sign];
}

function site(plot, isChosen, choose) {
  const isRising = game.village.build_queue.some((job) => isSamePlot(job, plot));
  const label = `${plotName(plot)}, level ${plot.level}`;
  const onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    choose(plot);
  };
  return h(
    "g.plot",
    {
      transform: `translate(${plot.x.toFixed(1)} ${plot.y.toFixed(1)})`,
      role: "button",
      tabindex: 0,
      "aria-label": label,
      "aria-pressed": String(isChosen),
      onclick: () => choose(plot),
      onkeydown,
    },
    h("title", label),
    h("ellipse.halo", { cy: -9, rx: 42, ry: 24 }),
    building(plot),
    (plot.level > 0 || isRising) &&
      h(
        "g.level",
        { class: isRising && "rising" },
        h("circle", { cx: -26, cy: 2, r: 11 }),
        h("text", { x: -26, y: 7 }, plot.level),
      ),
  );
}
