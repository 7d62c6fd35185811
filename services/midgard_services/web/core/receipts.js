// The player's receipts, and the reports that they have checked, kept in this browser.

const STORE = "receipts";
const MOST = 50_000;

function finished(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function withStore(mode, work) {
  const opening = indexedDB.open("midgard-receipts", 1);
  opening.onupgradeneeded = () => {
    opening.result.createObjectStore(STORE).createIndex("age", "savedAt");
  };
  const database = await finished(opening);
  try {
    return await work(database.transaction(STORE, mode).objectStore(STORE));
  } finally {
    database.close();
  }
}

/** `owner` names a player in one round. Beyond `MOST` receipts, the browser's oldest goes. */
export function keepReceipt(owner, receipt) {
  const { epoch, position, hash, hold_hash = "", events, player } = receipt;
  // One record can give several reports, besides a receipt.
  const report = player === undefined ? "" : JSON.stringify(events);
  return withStore("readwrite", async (store) => {
    store.put({ receipt, savedAt: Date.now() }, [owner, epoch, position, hash + hold_hash, report]);
    if ((await finished(store.count())) > MOST) {
      (await finished(store.index("age").openCursor())).delete();
    }
  });
}

/** Oldest first. */
export async function receiptsOf(owner) {
  const range = IDBKeyRange.bound([owner], [owner, Number.POSITIVE_INFINITY]);
  const kept = await withStore("readonly", (store) => finished(store.getAll(range)));
  return kept.map(({ receipt }) => receipt);
}
