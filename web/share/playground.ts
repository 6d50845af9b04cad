// The visitor's own store: which workspace it holds, the saving of it, and the address that leads back to it.
//
// Invariants: work leaves the store only once it is saved, or is kept in memory and offered back. The address holds a
// link only for as long as the link describes the work on screen. A route is left alone.

import { signal } from "@preact/signals";
import { crc32 } from "../../wasm/js/scenario/checksum.js";
import { isLinkFragment } from "../../wasm/js/scenario/fragment.js";
import { type Scenario, scenarioOfFiles, startingIn } from "../../wasm/js/scenario/scenario.js";
import { preferredDialect } from "../dialect/preference.js";
import { EXAMPLE } from "../example.js";
import { addressIn, wantedAddress } from "../open/wanted.js";
import { createStore, type Store } from "../store/index.js";
import { loadScenario, loadWork, type Work, workOf } from "../store/load.js";
import { messageOf } from "../words.js";
import { addEntry, currentEntry, isOnRoute, showFragment, wasRoute } from "./address.js";
import { whenEdited } from "./changes.js";
import { showPoint } from "./point.js";
import { autosave, failureText } from "./saved/autosave.js";
import { Saver } from "./saved/saver.js";
import { recall, remember, rememberSeen, type Seen } from "./saved/session.js";
import { type Listed, Shelf } from "./saved/shelf.js";
import { isOpenElsewhere } from "./saved/tabs.js";

/** The address of a link that has been edited. It means something only in this browser. */
const EDITED = "#edited";
const NOT_A_LINK = "This address is not a Planpad link, or the start of it has changed. Ask for the link again.";
const SHORT_LINK = 20_000;
const NEW_WORKSPACE = "This is a new workspace.";

let only: Playground | undefined;

/** The page's only playground, created on first use. */
export function playground(): Playground {
  only ??= new Playground();
  return only;
}

/** Swaps links, saved work and opened files in and out of one store, each with a saver of its own. */
export class Playground {
  readonly store: Store = exampleStore();
  readonly shelf = new Shelf();
  readonly saver = signal(new Saver(this.shelf, false));

  /** Work that could not be saved before other work took its place. */
  #stranded: Work[] = [];
  /** The link that describes the work on screen. */
  #link: string | undefined;
  /** Names the work on screen in the browser's history. */
  #key = this.saver.value.id;
  #stopSaving = autosave(this.store, this.saver.value, (isEdit) => this.save(isEdit));
  #stopWatchingLink = () => {};
  /** Counts the requests to open something, of which only the latest is carried out. */
  #turn = 0;

  /** Opens what the address names, and follows it from then on. */
  async start(): Promise<void> {
    addEventListener("hashchange", ({ oldURL }) => this.#follow(new URL(oldURL).hash));
    // Two workspaces can have the same address, and then Back changes no hash.
    addEventListener("popstate", () => location.hash === this.#fragment && this.#followEntry());
    addEventListener("pagehide", () => this.saver.value.flush());
    document.addEventListener("visibilitychange", () => this.saver.value.flush());
    addEventListener("beforeunload", (event) => {
      this.saver.value.flush();
      if (this.saver.value.failure.value || this.#stranded.length) event.preventDefault();
    });
    const fragment = location.hash;
    wantedAddress.value = addressIn(fragment);
    if (await this.#followEntry()) return;
    if (isOnRoute() || isPlain(fragment)) return this.#resume(fragment === EDITED);
    const problem = await this.#openLink(fragment);
    if (problem === undefined) return;
    await this.#resume(false);
    // The visitor may want to look at it, or to reload once the page is up to date.
    showFragment(fragment);
    this.store.notices.fail(problem);
  }

  /**
   * Saves a scenario as a new workspace and shows it, also from a lesson. The earlier work stays saved, and both the
   * notice, which starts with `news`, and the browser's Back lead to it.
   */
  async openScenario(scenario: Scenario, { news = NEW_WORKSPACE, fromLink = false } = {}): Promise<void> {
    const last = this.saver.value;
    // Until now only the address held a link that was not edited.
    if (last.fromLink && !last.work && !last.origin) this.save();
    const leavesRoute = isOnRoute();
    if (!leavesRoute) addEntry();
    this.#turn += 1;
    this.#replace(new Saver(this.shelf, fromLink), () => loadScenario(this.store, scenario));
    this.save();
    if (leavesRoute) location.hash = this.#fragment;
    const isOffered = await this.#offerEarlier(last, last.ids, `${news} Your earlier work is saved.`);
    if (!isOffered && news !== NEW_WORKSPACE) this.store.notices.tell(news);
  }

  /** Leaves the work in Saved work as it is now, and goes on in a copy. For a change that would overwrite some of it. */
  continueInCopy(): void {
    const last = this.saver.value;
    this.save(false);
    this.#replace(new Saver(this.shelf, last.fromLink), () => {});
  }

  /** The example, which is saved once it is edited. */
  openNew(): void {
    const example = startingIn(preferredDialect.peek(), scenarioOfFiles(EXAMPLE));
    this.#turn += 1;
    this.#replace(new Saver(this.shelf, false), () => loadScenario(this.store, example));
  }

  /** Says why, if it cannot. `link` is one that describes the work. */
  async openSaved(id: string, link?: string): Promise<boolean> {
    const turn = ++this.#turn;
    try {
      const { work, summary } = await this.shelf.read(id);
      const origin = { id, revision: summary.revision, updated: summary.updated };
      const load = () => loadWork(this.store, work);
      if (turn === this.#turn) this.#replace(new Saver(this.shelf, summary.fromLink === true, origin), load, link);
      return true;
    } catch (error) {
      this.store.notices.fail(messageOf(error));
      return false;
    }
  }

  /** Throws what the user should read. */
  async remove(id: string): Promise<void> {
    if (await isOpenElsewhere(id)) throw new Error("That workspace is open in another tab. Close it there first.");
    const saver = this.saver.value;
    if (saver.ids.includes(id)) {
      saver.discard();
      this.openNew();
      await saver.settled();
    }
    await this.shelf.remove(id);
    // There may be room for it now.
    this.saver.value.flush();
  }

  /** Saves the work on screen, edited or not. */
  save(isEdit = true): void {
    const saver = this.saver.value;
    if (!saver.work) this.#remember();
    saver.save(workOf(this.store), isEdit);
  }

  /** Puts a link to the work on screen in the address. A reload still opens the work itself, with all its branches. */
  showLink(link: string | undefined): void {
    this.#link = link;
    this.#stopWatchingLink();
    this.#showAddress();
    rememberSeen({ key: this.#key, ids: this.saver.value.ids, link: link === undefined ? link : checksumOf(link) });
    if (link !== undefined) this.#stopWatchingLink = whenEdited(this.store, () => this.showLink(undefined));
  }

  async #follow(from: string): Promise<void> {
    const to = location.hash;
    if (isOnRoute()) return;
    if (addressIn(to) !== undefined) {
      wantedAddress.value = addressIn(to);
      return this.#showAddress();
    }
    if (currentEntry().workspace !== undefined && (await this.#followEntry())) return;
    if (to !== location.hash) return;
    if (to === this.#fragment) {
      this.#showAddress();
    } else if (!isPlain(to)) {
      const problem = await this.#openLink(to);
      if (problem !== undefined) this.store.notices.fail(problem);
    } else if (!wasRoute(from) && (to === EDITED || this.saver.value.fromLink)) {
      await this.#resume(to === EDITED);
    } else {
      this.#showAddress();
    }
  }

  /** Shows the workspace that this entry of the history showed before. False if there is none, or it is not saved. */
  async #followEntry(): Promise<boolean> {
    const { workspace } = currentEntry();
    if (workspace !== this.#key) return this.#openSeen(recall().seen?.find(({ key }) => key === workspace));
    this.#showAddress();
    return true;
  }

  async #openSeen(seen: Seen | undefined): Promise<boolean> {
    if (!seen) return false;
    const fragment = location.hash;
    const saved = find(await this.shelf.list().catch(() => []), seen.ids);
    if (!saved || fragment !== location.hash) return false;
    return this.openSaved(saved.id, seen.link === checksumOf(fragment) ? fragment : undefined);
  }

  /** A link is saved only once edited: until then the address holds it. Gives why it cannot be opened, if it cannot. */
  async #openLink(link: string): Promise<string | undefined> {
    if (!isLinkFragment(link)) return NOT_A_LINK;
    const checksum = checksumOf(link);
    if (await this.#openSeen(recall().seen?.findLast((seen) => seen.link === checksum))) return undefined;
    const read = await readerFor(link).catch(() => undefined);
    if (!read) return "The code that reads links could not be downloaded. Check your connection, and reload.";
    if (location.hash !== link) return undefined;
    try {
      const scenario = await read(link);
      if (location.hash !== link) return undefined;
      const last = this.saver.value;
      this.#turn += 1;
      this.#replace(new Saver(this.shelf, true), () => loadScenario(this.store, scenario), link);
      this.store.layout.note.value = scenario.description ?? "";
      void showPoint(this.store, scenario);
      void this.#offerEarlier(last, last.fromLink ? [] : last.ids, `${NEW_WORKSPACE} Your own work is saved.`);
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  }

  /** Offers the way back to the first of `ids` that is saved, or else to the visitor's own work, if there is any. */
  async #offerEarlier(last: Saver, ids: string[], text: string): Promise<boolean> {
    const [turn, current] = [this.#turn, this.saver.value];
    const wanted = [...ids, ...(recall().own ?? [])];
    const findEarlier = async () => {
      await last.settled();
      const others = (await this.shelf.list().catch(() => [])).filter(({ id }) => id !== current.id);
      return choose(others, false, wanted);
    };
    if (!(await findEarlier()) || turn !== this.#turn || last.failure.value) return false;
    const run = () => findEarlier().then((earlier) => earlier && this.openSaved(earlier.id));
    this.store.notices.offer(text, { title: "Back to my work", run });
    return true;
  }

  async #resume(fromLink: boolean): Promise<void> {
    const { notices } = this.store;
    await this.saver.value.settled();
    let failure: unknown;
    const listed = await this.shelf.list().catch((error): Listed[] => {
      failure = error;
      return [];
    });
    const chosen = choose(listed, fromLink, recall()[fromLink ? "linked" : "own"]);
    if (chosen) await this.openSaved(chosen.id);
    else if (this.saver.value.fromLink) this.openNew();
    else this.showLink(undefined);

    const [latest] = listed;
    if (failure) {
      notices.fail(failureText(failure));
    } else if (fromLink && !(chosen && isFromLink(chosen))) {
      notices.fail("That address leads to work that is saved in another browser. Ask for a link made with Share.");
    } else if (!fromLink && latest && latest !== chosen && isFromLink(latest)) {
      const run = () => this.openSaved(latest.id);
      notices.offer("Your edits to a link are saved too.", { title: "Open them", run });
    }
  }

  #replace(next: Saver, load: () => void, link?: string): void {
    const last = this.saver.value;
    this.#stopSaving();
    this.#stopWatchingLink();
    this.saver.value = next;
    const { origin } = next;
    this.#key = recall().seen?.findLast(({ ids }) => origin && ids.includes(origin.id))?.key ?? next.id;
    load();
    this.#stopSaving = autosave(this.store, next, (isEdit) => this.save(isEdit));
    if (origin) this.#remember();
    this.showLink(link);
    for (const work of this.#stranded) this.#offerBack(work);
    void last.close().then(() => {
      if (!last.failure.value || !last.work) return;
      this.#stranded.push(last.work);
      this.#offerBack(last.work);
    });
  }

  #offerBack(work: Work): void {
    const run = () => {
      this.#turn += 1;
      this.#stranded = this.#stranded.filter((other) => other !== work);
      this.#replace(new Saver(this.shelf, false), () => loadWork(this.store, work));
      this.save();
    };
    const text = "Your earlier work could not be saved, and is kept only until this page closes.";
    this.store.notices.offer(text, { title: "Back to my work", run });
  }

  #remember(): void {
    const { fromLink, ids } = this.saver.value;
    remember(fromLink ? { linked: ids } : { own: ids });
  }

  get #fragment(): string {
    return this.#link ?? (this.saver.value.fromLink ? EDITED : "");
  }

  #showAddress(): void {
    if (!isOnRoute()) showFragment(this.#fragment, { workspace: this.#key });
  }
}

/** A long link is read in a worker. For a short one, starting that would take longer than the reading. */
async function readerFor(link: string): Promise<(link: string) => Scenario | Promise<Scenario>> {
  if (link.length <= SHORT_LINK) return (await import("../../wasm/js/scenario/link.js")).decodeLink;
  const { chore } = await import("./chores.js");
  return (link) => chore("decodeLink", link);
}

function exampleStore(): Store {
  const store = createStore(EXAMPLE);
  store.planner.dialect.value = preferredDialect.peek();
  return store;
}

/** Whether the fragment leads to saved work, and holds no work itself. */
function isPlain(fragment: string): boolean {
  return fragment === "" || fragment === EDITED || addressIn(fragment) !== undefined;
}

/** This tab's work if it is still there, and otherwise the latest of the kind that is wanted, or of any kind. */
function choose(listed: Listed[], fromLink: boolean, ids: string[] | undefined): Listed | undefined {
  return find(listed, ids) ?? listed.find((other) => isFromLink(other) === fromLink) ?? listed[0];
}

function find(listed: Listed[], ids: string[] = []): Listed | undefined {
  return ids.map((id) => listed.find((other) => other.id === id)).find(Boolean);
}

function isFromLink({ summary }: Listed): boolean {
  return summary?.fromLink === true;
}

function checksumOf(link: string): number {
  return crc32(new TextEncoder().encode(link));
}
