// When things run: repeats, pauses, and work that must not pile up.

export function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Repeats `work` while the tab is in sight, until `signal` aborts. */
export function every(ms, work, signal) {
  const timer = setInterval(() => document.hidden || work(), ms);
  signal?.addEventListener("abort", () => clearInterval(timer));
}

/** A function that runs `work` one at a time. Calls made meanwhile share one further run. */
export function coalesced(work, restMs = 0) {
  let rested = Promise.resolve();
  let next = null;
  return () => {
    if (!next) {
      next = rested.then(() => {
        next = null;
        return work();
      });
      const rest = () => pause(restMs);
      rested = next.then(rest, rest);
    }
    return next;
  };
}
