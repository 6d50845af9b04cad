import type { VNode } from "preact";
import { useRef } from "preact/hooks";

/**
 * Gives the very node of the last render wherever `content` is the same, and Preact then passes over it. An edit
 * changes few lines of a plan, but they all arrive as new objects.
 */
export function useReuse(): (content: string, draw: () => VNode) => VNode {
  const nodes = useRef(new Map<string, VNode>());
  const [before, now] = [nodes.current, new Map<string, VNode>()];
  nodes.current = now;
  return (content, draw) => {
    const node = before.get(content) ?? draw();
    now.set(content, node);
    return node;
  };
}
