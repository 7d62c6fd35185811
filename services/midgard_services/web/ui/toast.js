// Short messages that come and go.
import { element } from "../core/dom.js";

const SHOWN_MS = { news: 5000, alarm: 8000 };
const MOST = 3;

export function toast(text, tone = "news") {
  const toasts = document.getElementById("toasts");
  const message = element(`p.toast.${tone}`);
  message.textContent = text;
  [...toasts.children].find((each) => each.textContent === text)?.remove();
  toasts.append(message);
  if (toasts.children.length > MOST) toasts.firstChild.remove();
  setTimeout(() => message.remove(), SHOWN_MS[tone]);
}
