// Hands the visitor a file that the page has made.
import { element } from "../core/dom.js";

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
