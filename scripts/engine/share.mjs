// Shares out the engine's functions and data between its first part and the others.
//
// Invariant: a part has all that its code can reach, apart from what the first part has and what lies behind the entry of
// another part. What two parts need and the first does not is in both, so no part depends on another's being loaded.

/**
 * @typedef {import("./graph.mjs").Node} Node
 * @typedef {{ name: string, entries: Set<Node>, nodes: Set<Node> }} Part `entries` are called from outside it.
 */

/**
 * @param {Node} root
 * @param {(node: Node) => string | undefined} partEntered The part that a call of this function loads, if any.
 */
export function shareOut(root, partEntered) {
  /** @type {Set<Node>} */
  const first = new Set();
  /** @type {Map<string, Part>} */
  const parts = new Map();
  /** @type {[Part, Node][]} */
  const waiting = [];

  /**
   * @param {Node} start
   * @param {Set<Node>} nodes
   * @param {string} [own]
   */
  function collect(start, nodes, own) {
    const stack = [start];
    for (let node = stack.pop(); node; node = stack.pop()) {
      if (first.has(node) || nodes.has(node)) continue;
      const name = partEntered(node);
      if (name !== undefined && name !== own) {
        enter(name, node);
        continue;
      }
      nodes.add(node);
      stack.push(...node.uses);
    }
  }

  /**
   * @param {string} name
   * @param {Node} entry
   */
  function enter(name, entry) {
    const part = parts.get(name) ?? { name, entries: new Set(), nodes: new Set() };
    parts.set(name, part);
    if (!part.entries.has(entry)) waiting.push([part, entry]);
    part.entries.add(entry);
  }

  collect(root, first);
  // The list grows while it is read.
  for (const [part, entry] of waiting) collect(entry, part.nodes, part.name);
  return { first, parts: [...parts.values()] };
}
