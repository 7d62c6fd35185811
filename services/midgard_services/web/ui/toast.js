// Short messages that come and go.

import { h } from "../core/dom.js";

const SHOWN_MS = { news: 4000, alarm: 8000 };
const MOST = 3;

export function toast(text, tone = "news") {
  const toasts = document.getElementById("toasts");
  const message = h("p.toast", { class: tone }, text);
  toasts.append(message);
  if (toasts.children.length > MOST) toasts.firstChild.remove();
  setTimeout(() => message.remove(), SHOWN_MS[tone]);
}
