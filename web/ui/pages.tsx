// Follows the address, and downloads the page that it names.
//
// Invariant: a page never gets the visitor's own store. The page on screen stays until the next one is ready.

import { type ReadonlySignal, signal } from "@preact/signals";
import type { VNode } from "preact";
import { nextTask } from "../pause.js";
import { endStandIn } from "../share/address.js";
import type { Store } from "../store/index.js";
import { type Route, routeOf } from "./route.js";

/** What a route such as `#/learn/count` shows. */
export interface Page {
  title: string;
  view: VNode;
  /** With one, the view stands beside a playground that shows this store. */
  store?: Store;
  /** Called when another page takes its place. */
  leave?(): void;
}

/** Undefined for the playground. */
export type Shown = (Page & Pick<Route, "area">) | undefined;

/** Each gives undefined for an item that it does not have. */
const LOADERS = new Map<string, () => Promise<{ pageOf(item: string): Page | undefined }>>([
  ["learn", () => import("../learn/Tour.js")],
  ["examples", () => import("../learn/Examples.js")],
  ["errors", () => import("../learn/Errors.js")],
  ["manual", () => import("../learn/Manual.js")],
  ["course", () => import("../learn/course/Stored.js")],
  ["open-course", () => import("../learn/course/Opening.js")],
  ["functions", () => import("../learn/Reference.js")],
]);

/** The page that the address names, kept up to date. It also sets the document's title. */
export function followAddress(): ReadonlySignal<Shown> {
  const playgroundTitle = document.title;
  const first = currentRoute();
  const shown = signal<Shown>(first && { area: first.area, title: "", view: <main class="page" /> });
  let turn = 0;
  const follow = async () => {
    const thisTurn = ++turn;
    const route = currentRoute();
    const make = route && (await makerOf(route));
    // The address changed again while this page was downloading.
    if (thisTurn !== turn) return;
    // Leaving saves, and the next page may read what it saved.
    shown.value?.leave?.();
    const page = make?.();
    shown.value = route && page && { ...page, area: route.area };
    document.title = page ? `${page.title} · Planpad` : playgroundTitle;
  };
  addEventListener("hashchange", follow);
  follow();
  return shown;
}

/** After a reload or Back, the address may still hold the link that Share made of a lesson. */
function currentRoute(): Route | undefined {
  endStandIn();
  return routeOf(location.hash);
}

async function makerOf({ area, item }: Route): Promise<() => Page> {
  try {
    const module = await LOADERS.get(area)?.();
    // Its code has just read all its lessons or examples.
    await nextTask();
    return () => module?.pageOf(item) ?? message("No such page", "Check the address, or take one of the links above.");
  } catch {
    return () => message("This page could not be downloaded", "Check your connection, and reload.");
  }
}

/** A page that only says something. */
export function message(title: string, advice: string): Page {
  const view = (
    <main class="empty">
      <strong>{title}</strong>
      <p>{advice}</p>
    </main>
  );
  return { title, view };
}
