// Checks the Merkle proofs of RFC 6962. Hashes are in base64, and a head has a `size` and a `root`.

export function bytesOf(base64) {
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}

async function hash(prefix, ...parts) {
  const content = Uint8Array.from([prefix, ...parts.flatMap((part) => [...part])]);
  return btoa(
    String.fromCharCode(...new Uint8Array(await crypto.subtle.digest("SHA-256", content))),
  );
}

function nodeHash(left, right) {
  return hash(1, bytesOf(left), bytesOf(right));
}

/** The subtrees from the root down to a record's leaf, each with the side that it lies on. */
function descent(position, size) {
  const steps = [];
  for (let [start, end] = [0, size]; end - start > 1; ) {
    let width = 1;
    while (2 * width < end - start) width *= 2;
    const isRight = position > start + width;
    [start, end] = isRight ? [start + width, end] : [start, start + width];
    steps.push({ start, end, isRight });
  }
  return steps;
}

/** From a node: the root of the tree that ends with it, and the root of the whole tree. */
async function climb(node, steps, siblings) {
  let [earlier, whole] = [node, node];
  for (const [index, sibling] of siblings.entries()) {
    const { isRight } = steps.at(-1 - index);
    if (isRight) earlier = await nodeHash(sibling, earlier);
    whole = await (isRight ? nodeHash(sibling, whole) : nodeHash(whole, sibling));
  }
  return { earlier, whole };
}

function isWellFormed(hashes, count) {
  return hashes.length === count && hashes.every((each) => /^[A-Za-z0-9+/]{43}=$/.test(each));
}

export async function isIncluded(recordHash, position, head, proof) {
  const steps = descent(position, head.size);
  if (position < 1 || position > head.size || !isWellFormed(proof, steps.length)) return false;
  const leaf = await hash(0, new TextEncoder().encode(recordHash));
  return (await climb(leaf, steps, proof)).whole === head.root;
}

/** Whether the tree `grown` begins with all the leaves of `old`. */
export async function isConsistent(old, grown, proof) {
  if (old.size >= grown.size) return old.size === grown.size && old.root === grown.root;
  const all = descent(old.size, grown.size);
  const steps = all.slice(0, all.findIndex(({ end }) => end === old.size) + 1);
  // When the old tree is a perfect subtree of the new one, the proof leaves its root out.
  const nodes = steps.at(-1).start ? proof : [old.root, ...proof];
  if (!isWellFormed(nodes, steps.length + 1)) return false;
  const { earlier, whole } = await climb(nodes[0], steps, nodes.slice(1));
  return earlier === old.root && whole === grown.root;
}
