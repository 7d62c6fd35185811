// The guard against a second click.
import { element } from "../core/dom.js";
import { pause } from "../core/pace.js";

const SETTLING_MS = 600;

/**
 * Covers the spot that was pressed until a little after `done`. An action often moves another
 * row under the pointer, and a second click must not act on that.
 */
export async function coverSpot({ detail: clicks, clientX, clientY }, done) {
  if (!clicks) return;
  const cover = element("div.cover");
  Object.assign(cover.style, { left: `${clientX}px`, top: `${clientY}px` });
  document.body.append(cover);
  await Promise.allSettled([done]);
  await pause(SETTLING_MS);
  cover.remove();
}
