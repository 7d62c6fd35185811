// Drawings of the fjord and of what is built by it. Each building stands on its origin.

import { h } from "../../core/dom.js";
import { grain } from "../../ui/brush.js";

export const WIDTH = 800;
export const HEIGHT = 600;

export function shape(d, fill, attributes = {}) {
  return h("path", { d, fill, ...attributes });
}

function line(d, stroke, width) {
  return shape(d, "none", { stroke, "stroke-width": width, "stroke-linecap": "round" });
}

function at(x, y, scale, ...content) {
  return h("g", { transform: `translate(${x} ${y}) scale(${scale})` }, content);
}

function gradient(id, ...colours) {
  const stop = (colour, place) =>
    h("stop", { offset: place / (colours.length - 1), "stop-color": colour });
  return h("linearGradient", { id, x2: 0, y2: 1 }, colours.map(stop));
}

function pine(x, y, scale) {
  return at(
    x,
    y,
    scale,
    shape("M0-34-9-17h4l-8 14h11v5h4v-5h11L5-17h4z", "#183226"),
    shape("M0-34-9-17h4l-8 14H0z", "#244834"),
  );
}

function landscape() {
  const stars = Array.from(
    { length: 40 },
    (_, n) => `M${grain(n, 1) * WIDTH} ${grain(n, 2) * 90}h.1`,
  );
  const wood = Array.from({ length: 46 }, (_, n) => {
    const [side, depth] = [n % 2 ? 1 : -1, n / 46];
    return pine(
      400 + side * (385 - (1 - depth) ** 2 * 190 * grain(n, 3)),
      186 + depth * 70,
      0.7 + depth * 0.6,
    );
  });
  return [
    h(
      "defs",
      gradient("sky", "#0f1d30", "#27506a", "#e0a468"),
      gradient("lights", "#5fe0b000", "#5fe0b055", "#5fe0b000"),
      gradient("turf", "#55794a", "#42663f", "#2c4a35"),
    ),
    shape("M0 0h800v170H0z", "url(#sky)"),
    line(stars.join(""), "#f1e8d2aa", 1.5),
    shape(
      "M0 30C160-30 280 70 440 20S700 0 800 10v50C660 30 580 70 440 70S160 20 0 90z",
      "url(#lights)",
    ),
    shape(
      "M0 110l70-52 50 40 62-58 78 74 50-22 70 56h60l80-62 44 26 76-72 70 62 40-26 50 40v50H0z",
      "#34495e",
    ),
    shape(
      "M70 58l22 18-16-3-8 9-6-8-14 1zM182 40l30 28-18-6-10 12-9-13-20 5zM640 40l30 27-19-5-9 11-10-12-19 4z",
      "#d5e2ea",
    ),
    shape("M0 132l110-18 120 26 130 18h110l150-30 180-8v60H0z", "#22343f"),
    shape("M0 156h800v50H0z", "#3b6b82"),
    line("M340 163h70M430 168h50M300 172h40", "#e0a46888", 1.5),
    at(
      470,
      166,
      0.8,
      shape("M-26-12c2 10 8 12 26 12s24-2 26-12c-5 7-12 6-26 6s-21 1-26-6", "#20150d"),
      shape("M-12-30h24l2 20h-28z", "#e9dcc0"),
      shape("M-7-30h5v20h-6zM3-30h5l1 20H3z", "#b2402f"),
    ),
    shape("M0 176c120-10 240 12 400 10s280-22 400-10v424H0z", "url(#turf)"),
    wood,
  ];
}

export function backdrop(attributes, ...content) {
  return h("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, ...attributes }, landscape(), content);
}

/** A hamlet by the fjord, to fill a screen. */
export function panorama() {
  const houses = [
    [150, 300, 1],
    [650, 290, 0.9],
    [90, 380, 1.2],
    [230, 420, 1.5],
    [590, 400, 1.6],
    [720, 370, 1.1],
  ];
  return backdrop(
    { class: "panorama", preserveAspectRatio: "xMidYMin slice", "aria-hidden": "true" },
    houses.map(([x, y, scale], n) => at(x, y, scale, house(n % 2 ? "#8a6a34" : "#7d3a2c"))),
  );
}

export function house(roof) {
  return [
    h("ellipse", { cx: 3, cy: 1, rx: 38, ry: 8, fill: "#0004" }),
    shape("M-2-16h32V0H-2z", "#4d3420"),
    shape("M-28 0v-17l13-19 13 19V0z", "#7a5433"),
    line("M-23-20V0M-7-20V0M6-14V0M22-14V0", "#0003", 1),
    shape("M-15-38c12-3 26-3 38 0l12 25H0z", roof),
    line("M-9-30h35M-5-22h35", "#0003", 1),
    line("M-32-13-10-45l3-1M1-13-20-45l-3-1", "#dcc697", 2.5),
    shape("M-19 0v-10a4 4 0 0 1 8 0V0zM12-10h5v5h-5z", "#ffc860"),
  ];
}

export function stakedGround() {
  return h("ellipse", {
    cy: -8,
    rx: 29,
    ry: 13,
    fill: "#0002",
    stroke: "#e9dcc066",
    "stroke-dasharray": "4 5",
  });
}

const FIELDS = {
  wood: () => [
    pine(-15, -4, 0.95),
    pine(5, -8, 1.1),
    pine(19, 0, 0.8),
    line("M-12 2l14 3", "#a9763f", 5),
  ],
  clay: () => [
    h("ellipse", { cy: -8, rx: 31, ry: 15, fill: "#c07a4e" }),
    h("ellipse", { cy: -7, rx: 23, ry: 10, fill: "#96552f" }),
    h("ellipse", { cy: -5, rx: 13, ry: 5, fill: "#63361e" }),
    shape("M14-26h14v8H14zM17-32h9v6h-9z", "#d98f5f", { stroke: "#63361e" }),
  ],
  iron: () => [
    shape("M-32 2l12-26 9 6 11-20 14 19 6-4L32 2z", "#66747f"),
    shape("M0-38l-11 20-9-6-12 26h20z", "#8b9aa6"),
    shape("M-4 2v-14h14V2", "#14181c", { stroke: "#a9763f", "stroke-width": 2.5 }),
  ],
  wheat: () => [
    shape("M-34-4-10-26l44 8L12 6z", "#d3ac48"),
    line("M-24-3-2-23M-15-1 7-21M-6 1l22-20M3 3l22-20", "#96722a", 2),
  ],
};

export function fieldOf(resource) {
  return FIELDS[resource]();
}
