// A canvas over a grid of cells, moved by mouse, touch or keys. Here y grows downwards.

import { element } from "../core/dom.js";
import { iconButton } from "./controls.js";

const DRAG_PIXELS = 5;
const GLIDE_MS = 90;

const ZOOM_STEP = 1.6;
const AXES = ["x", "y", "scale"];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOM_KEYS = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP };

export const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;

// A view that stands still is painted less often.
const RESTING_FRAME_MS = calm ? 200 : 30;

export function clamp(value, least, most) {
  return Math.min(most, Math.max(least, value));
}

export class Viewport {
  /** `x`, `y` is the cell in the middle, and `scale` a cell's width in pixels. */
  x = 0;
  y = 0;
  scale = 1;
  width = 0;
  height = 0;
  /** The cell under the pointer, or in the middle once keys have moved the view. */
  cursor = null;

  #goal = { x: 0, y: 0, scale: 1 };
  #pointers = new Map();
  #travelled = 0;
  #hasPinched = false;
  #options;

  /**
   * Both axes run from `first` to `last`. `paint` gets the context and the time. `onAim` and
   * `onPick` get a cell, and whether a finger chose it. While `isDrawing` says so, a drag with one
   * pointer gives each cell on its way to `onDraw`, and does not move the view.
   */
  constructor(options) {
    this.#options = options;
    const label = `${options.label}. Arrows move, plus and minus zoom, Enter picks the middle.`;
    this.canvas = element("canvas", { tabindex: 0, role: "application", "aria-label": label });
    this.canvas.onpointerdown = (event) => this.#press(event);
    this.canvas.onpointermove = (event) => this.#move(event);
    this.canvas.onpointerup = (event) => this.#release(event);
    this.canvas.onpointercancel = (event) => this.#pointers.delete(event.pointerId);
    this.canvas.onkeydown = (event) => this.#key(event);
    this.canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    requestAnimationFrame((time) => this.#frame(time, 0));
  }

  glideTo(goal) {
    const { first, last, closest } = this.#options;
    const { x, y, scale } = { ...this.#goal, ...goal };
    const side = Math.min(this.canvas.clientWidth, this.canvas.clientHeight);
    this.#goal = {
      x: clamp(x, first, last),
      y: clamp(y, first, last),
      scale: clamp(scale, (0.85 * side) / (last - first), closest),
    };
  }

  jumpTo(goal) {
    this.glideTo(goal);
    Object.assign(this, this.#goal);
  }

  /** Where the middle of a cell is, in pixels. */
  toPixels(x, y) {
    return [
      this.width / 2 + (x - this.x) * this.scale,
      this.height / 2 + (y - this.y) * this.scale,
    ];
  }

  /** The cells in sight, with a `margin` of more. */
  bounds(margin = 1) {
    const { first, last } = this.#options;
    const across = this.width / 2 / this.scale + margin;
    const down = this.height / 2 / this.scale + margin;
    const edges = [this.x - across, this.y - down, this.x + across, this.y + down];
    const [left, top, right, bottom] = edges.map((edge) => clamp(Math.round(edge), first, last));
    return { left, top, right, bottom };
  }

  zoomButtons() {
    return [
      iconButton("plus", "Zoom in", () => this.#zoom(ZOOM_STEP)),
      iconButton("minus", "Zoom out", () => this.#zoom(1 / ZOOM_STEP)),
    ];
  }

  #frame(time, paintedAt) {
    if (this.#options.signal.aborted) return;
    const gliding = AXES.some((axis) => Math.abs(this.#goal[axis] - this[axis]) > 0.005);
    const due = gliding || this.#pointers.size || time - paintedAt >= RESTING_FRAME_MS;
    requestAnimationFrame((next) => this.#frame(next, due ? time : paintedAt));
    if (!due) return;
    const share = calm ? 1 : 1 - Math.exp((paintedAt - time) / GLIDE_MS);
    for (const axis of AXES) this[axis] += (this.#goal[axis] - this[axis]) * share;
    this.#options.paint(this.#context(), time);
  }

  #context() {
    const { canvas } = this;
    const density = Math.min(devicePixelRatio, 2);
    if (canvas.clientWidth !== this.width || canvas.clientHeight !== this.height) {
      this.width = canvas.clientWidth;
      this.height = canvas.clientHeight;
      canvas.width = this.width * density;
      canvas.height = this.height * density;
    }
    const context = canvas.getContext("2d", { alpha: false });
    context.setTransform(density, 0, 0, density, 0, 0);
    return context;
  }

  #pointAt({ offsetX, offsetY }) {
    return {
      x: this.x + (offsetX - this.width / 2) / this.scale,
      y: this.y + (offsetY - this.height / 2) / this.scale,
    };
  }

  #aim({ x, y }, isTouch = false) {
    const { first, last, onAim } = this.#options;
    const cell = { x: clamp(Math.round(x), first, last), y: clamp(Math.round(y), first, last) };
    if (cell.x === this.cursor?.x && cell.y === this.cursor?.y) return;
    this.cursor = cell;
    onAim?.(cell, isTouch);
  }

  /** The point `about` stays where it is on the screen. */
  #zoom(factor, about = this.#goal) {
    this.glideTo({ scale: this.#goal.scale * factor });
    const kept = this.scale / this.#goal.scale;
    const from = about === this.#goal ? about : this;
    this.glideTo({
      x: about.x + (from.x - about.x) * kept,
      y: about.y + (from.y - about.y) * kept,
    });
  }

  #wheel(event) {
    event.preventDefault();
    this.#zoom(Math.exp(-clamp(event.deltaY, -200, 200) / 400), this.#pointAt(event));
  }

  #press(event) {
    if (event.button !== 0) return;
    this.canvas.setPointerCapture(event.pointerId);
    this.#hasPinched = this.#pointers.size > 0;
    this.#travelled = this.#hasPinched ? Infinity : 0;
    this.#pointers.set(event.pointerId, [event.clientX, event.clientY]);
    this.#aim(this.#pointAt(event), event.pointerType === "touch");
  }

  /** Every cell from the cursor to the pointer, however far that has jumped. */
  #draw(event) {
    const from = this.cursor;
    this.#aim(this.#pointAt(event), true);
    const [across, down] = [this.cursor.x - from.x, this.cursor.y - from.y];
    const steps = Math.max(Math.abs(across), Math.abs(down));
    for (let step = this.#travelled ? 1 : 0; steps && step <= steps; step++) {
      const along = (distance) => Math.round((distance * step) / steps);
      this.#options.onDraw({ x: from.x + along(across), y: from.y + along(down) });
    }
    if (steps) this.#travelled = Infinity;
  }

  #move(event) {
    const before = this.#pointers.get(event.pointerId);
    if (!before) {
      this.#aim(this.#pointAt(event));
      return;
    }
    if (this.#pointers.size === 1 && !this.#hasPinched && this.#options.isDrawing?.()) {
      this.#draw(event);
      return;
    }
    const spread = this.#spread();
    this.#pointers.set(event.pointerId, [event.clientX, event.clientY]);
    const [across, down] = [event.clientX - before[0], event.clientY - before[1]];
    const pixels = this.scale * this.#pointers.size;
    const scale = (this.scale * this.#spread()) / spread;
    this.#travelled += Math.hypot(across, down);
    this.jumpTo({ x: this.x - across / pixels, y: this.y - down / pixels, scale });
  }

  #spread() {
    const [one, other = one] = this.#pointers.values();
    return Math.hypot(one[0] - other[0], one[1] - other[1]) || 1;
  }

  #release(event) {
    if (!this.#pointers.delete(event.pointerId) || this.#travelled > DRAG_PIXELS) return;
    const isTouch = event.pointerType === "touch";
    this.#aim(this.#pointAt(event), isTouch);
    this.#options.onPick?.(this.cursor, isTouch);
  }

  #key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { x, y } = this.#goal;
    if (event.key in ARROWS) {
      const [across, down] = ARROWS[event.key].map((step) => step * (event.shiftKey ? 10 : 1));
      this.glideTo({ x: Math.round(x) + across, y: Math.round(y) + down });
      this.#aim(this.#goal);
    } else if (event.key in ZOOM_KEYS) {
      this.#zoom(ZOOM_KEYS[event.key]);
    } else if (event.key === "Enter") {
      this.#aim(this.#goal);
      this.#options.onPick?.(this.cursor, false);
    } else {
      return;
    }
    event.preventDefault();
  }
}
