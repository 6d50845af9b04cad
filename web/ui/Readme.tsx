// A Markdown file as it reads. Loaded on demand.
import { folderOf } from "../files/paths.js";
import { useStore } from "../store/index.js";
import { firstToShow } from "../store/workspace.js";
import { Document } from "./Markdown.js";

/** What a link within the workspace starts with. A click on one never reaches the address bar. */
const INSIDE = "#file/";
const BASE = "https://workspace.invalid/";

/** A link to a file or a folder of the workspace opens it, and one to a heading scrolls there. */
export function Readme({ path }: { path: string }) {
  const { workspace, showFile } = useStore();
  const paths = workspace.paths.value;
  const resolve = (href: string) => {
    const [target, anchor] = targetOf(href, path) ?? [];
    const inFolder = () => paths.filter((other) => folderOf(other) === target);
    const file = target === undefined ? undefined : paths.includes(target) ? target : firstToShow(inFolder());
    return file && INSIDE + encodeURIComponent(JSON.stringify([file, anchor]));
  };
  const follow = (click: MouseEvent) => {
    const href = (click.target as Element).closest("a")?.getAttribute("href");
    if (!href?.startsWith(INSIDE)) return;
    click.preventDefault();
    const [file, anchor] = JSON.parse(decodeURIComponent(href.slice(INSIDE.length)));
    if (file !== path) return showFile(file);
    (click.currentTarget as Element).querySelector(`[data-anchor="${CSS.escape(anchor)}"]`)?.scrollIntoView();
  };
  return (
    // biome-ignore lint/a11y: it must scroll by keyboard, and Enter on a link inside it is a click too.
    <article class="scroller reading readme" aria-label={path} tabIndex={0} onClick={follow}>
      <Document text={String(workspace.contents.value.get(path))} resolve={resolve} />
    </article>
  );
}

/** The workspace path and the heading that a relative link names. */
function targetOf(href: string, from: string): [path: string, anchor: string] | undefined {
  try {
    const url = new URL(href, BASE + from.split("/").map(encodeURIComponent).join("/"));
    if (!url.href.startsWith(BASE)) return undefined;
    return [decodeURIComponent(url.pathname).replace(/^\/|\/$/g, ""), decodeURIComponent(url.hash.slice(1))];
  } catch {
    return undefined;
  }
}
