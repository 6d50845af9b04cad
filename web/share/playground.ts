// The visitor's own store: which workspace it holds, the saving of it, and the address that leads back to it.
//
// Invariants: work leaves the store only once it is saved, or is kept in memory and offered back. The address holds a
// link only for as long as the link describes the work on screen. A route is left alone.
import { signal } from "@preact/signals";
import { crc32 } from "../../wasm/js/scenario/checksum.js";
import { isLinkFragment } from "../../wasm/js/scenario/fragment.js";
import { type Scenario, scenarioOfFiles } from "../../wasm/js/scenario/scenario.js";
import { EXAMPLE } from "../example.js";
import { createStore, type Store } from "../store/index.js";
import { loadScenario, loadWork, type Work, workOf } from "../store/load.js";
import { messageOf } from "../words.js";
import { endStandIn, isRoute, showFragment, wasReloaded } from "./address.js";
import { whenEdited } from "./changes.js";
import { autosave, failureText } from "./saved/autosave.js";
import { Saver } from "./saved/saver.js";
import { recall, remember } from "./saved/session.js";
import { type Listed, Shelf } from "./saved/shelf.js";
import { isOpenElsewhere } from "./saved/tabs.js";

/** The address of a link that has been edited. It means something only in this browser. */
const EDITED = "#edited";

let only: Playground | undefined;

export function playground(): Playground {
  only ??= new Playground();
  return only;
}

export class Playground {
  readonly store: Store = createStore(EXAMPLE);
  readonly shelf = new Shelf();
  readonly saver = signal(new Saver(this.shelf, false));

  /** Work that could not be saved before other work took its place. */
  #stranded: Work[] = [];
  /** The link that describes the work on screen. */
  #link: string | undefined;
  #stopSaving = autosave(this.store, this.saver.value, () => this.save());
  #stopWatchingLink = () => {};
  /** Counts the requests to open something, of which only the latest is carried out. */
  #turn = 0;

  /** Opens what the address names, and follows it from then on. */
  async start(): Promise<void> {
    addEventListener("hashchange", ({ oldURL }) => this.#follow(new URL(oldURL).hash));
    addEventListener("pagehide", () => this.saver.value.flush());
    document.addEventListener("visibilitychange", () => this.saver.value.flush());
    addEventListener("beforeunload", (event) => {
      this.saver.value.flush();
      if (this.saver.value.failure.value || this.#stranded.length) event.preventDefault();
    });
    const fragment = location.hash;
    if (!isLinkFragment(fragment)) return this.#resume(fragment === EDITED);
    const problem = await this.#openLink(fragment, wasReloaded());
    if (problem === undefined) return;
    await this.#resume(false);
    // The visitor may want to look at it, or to reload once the page is up to date.
    showFragment(fragment);
    this.store.notices.fail(problem);
  }

  /** Opens a new workspace, and keeps the old one. A link is saved only once edited: until then the address holds it. */
  async openScenario(scenario: Scenario, link?: string): Promise<void> {
    const turn = ++this.#turn;
    const [last, next] = [this.saver.value, new Saver(this.shelf, link !== undefined)];
    const earlier = [...last.ids, ...(recall().own ?? [])];
    this.#replace(next, () => loadScenario(this.store, scenario), link);
    if (link === undefined) this.save();

    const findOwn = async () => {
      await last.settled();
      const others = (await this.shelf.list().catch(() => [])).filter(({ id }) => id !== next.id);
      return choose(others, false, earlier);
    };
    if (!(await findOwn()) || turn !== this.#turn || last.failure.value) return;
    const run = () => findOwn().then((own) => own && this.openSaved(own.id));
    this.store.notices.offer("This is a new workspace. Your own work is saved.", { title: "Back to my work", run });
  }

  /** The example, which is saved once it is edited. */
  openNew(): void {
    this.#turn += 1;
    this.#replace(new Saver(this.shelf, false), () => loadScenario(this.store, scenarioOfFiles(EXAMPLE)));
  }

  /** Says why, if it cannot. */
  async openSaved(id: string, fromLink = false, link?: string): Promise<boolean> {
    const turn = ++this.#turn;
    try {
      const { work, revision } = await this.shelf.read(id);
      const load = () => loadWork(this.store, work);
      if (turn === this.#turn) this.#replace(new Saver(this.shelf, fromLink, { id, revision }), load, link);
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
  save(): void {
    const saver = this.saver.value;
    if (!saver.work) this.#remember();
    saver.save(workOf(this.store));
  }

  /** Puts a link to the work on screen in the address. A reload still opens the work itself, with all its branches. */
  showLink(link: string | undefined): void {
    this.#link = link;
    this.#stopWatchingLink();
    this.#showAddress();
    const shared = link === undefined ? undefined : { checksum: checksumOf(link), ids: this.saver.value.ids };
    remember({ shared: shared && { ...shared, current: true } });
    if (!shared) return;
    this.#stopWatchingLink = whenEdited(this.store, () => {
      this.showLink(undefined);
      remember({ shared: { ...shared, current: false } });
    });
  }

  async #follow(from: string): Promise<void> {
    const [to, fromRoute] = [location.hash, isRoute(from)];
    endStandIn();
    if (isRoute(to) || to === this.#fragment) return;
    if (isLinkFragment(to)) {
      const problem = await this.#openLink(to);
      if (problem !== undefined) this.store.notices.fail(problem);
    } else if (fromRoute) {
      this.#showAddress();
    } else if (to === EDITED || (!to && this.saver.value.fromLink)) {
      await this.#resume(to === EDITED);
    }
  }

  /** Gives why it cannot be opened, if it cannot. */
  async #openLink(link: string, reloaded = false): Promise<string | undefined> {
    const { shared } = recall();
    // A reload that comes straight after an edit can still have the address from before it.
    if (shared?.checksum === checksumOf(link) && (shared.current || reloaded)) {
      const own = find(await this.shelf.list().catch(() => []), shared.ids);
      if (own && (await this.openSaved(own.id, isFromLink(own), shared.current ? link : undefined))) return undefined;
    }
    const reader = await import("../../wasm/js/scenario/link.js").catch(() => undefined);
    if (!reader) return "The code that reads links could not be downloaded. Check your connection, and reload.";
    try {
      if (location.hash === link) void this.openScenario(reader.decodeLink(link), link);
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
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
    if (chosen) await this.openSaved(chosen.id, fromLink && isFromLink(chosen));
    else if (this.saver.value.fromLink) this.openNew();
    else this.#showAddress();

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
    load();
    this.#stopSaving = autosave(this.store, next, () => this.save());
    if (next.origin) this.#remember();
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
    if (!isRoute(location.hash)) showFragment(this.#fragment);
  }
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
