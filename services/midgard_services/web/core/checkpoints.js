// Opens what a world's key signs: its checkpoints, and the handover to the next key.

import { bytesOf } from "./merkle.js";

const KEY = /^([^\s+]+)\+[0-9a-f]{8}\+(A[A-Za-z0-9+/]{43})$/;
const SIGNATURE = /^— (\S+) ([A-Za-z0-9+/]{91}=)$/gm;
const AFTER_NAME = /^(?:\/epoch\/([1-9]\d*))?\n([1-9]\d{0,14})\n([A-Za-z0-9+/]{43}=)\n/;
const HANDOVER = "The next key of this Midgard log is:\n";
const KEY_ID_BYTES = 4;

/** Browsers offer their cryptography only over HTTPS, and older ones lack Ed25519. */
export async function canVerify() {
  try {
    return Boolean(await crypto.subtle.generateKey("Ed25519", false, ["sign", "verify"]));
  } catch {
    return false;
  }
}

/** The text of a note that `key` has signed, or else null. */
async function openNote(note, key) {
  const [, name, encoded] = KEY.exec(key) ?? [];
  if (!name) return null;
  const raw = bytesOf(encoded).slice(1);
  const verifier = await crypto.subtle.importKey("raw", raw, "Ed25519", false, ["verify"]);
  const text = note.slice(0, note.lastIndexOf("\n\n") + 1);
  const signed = new TextEncoder().encode(text);
  for (const [, signer, base64] of note.slice(text.length).matchAll(SIGNATURE)) {
    const signature = bytesOf(base64).slice(KEY_ID_BYTES);
    if (signer === name && (await crypto.subtle.verify("Ed25519", verifier, signature, signed))) {
      return text;
    }
  }
  return null;
}

/** What a checkpoint says, or null unless `key` has signed it. */
export async function openCheckpoint(checkpoint, key) {
  const [text, [name]] = [await openNote(checkpoint, key), key.split("+")];
  const found = text?.startsWith(name) && AFTER_NAME.exec(text.slice(name.length));
  if (!found) return null;
  const [, epoch = 1, size, root] = found;
  return { key, checkpoint, name, epoch: Number(epoch), size: Number(size), root };
}

/** Whether these notes, oldest first, lead from one key to the other. */
export async function isHandedOver(from, to, handovers) {
  let key = from;
  for (const note of handovers) {
    const text = key === to ? null : await openNote(note, key);
    if (text?.startsWith(HANDOVER)) key = text.slice(HANDOVER.length).trim();
  }
  return key === to;
}
