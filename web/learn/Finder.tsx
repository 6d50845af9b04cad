// A search field, and the links that it finds: by group until there is a query, and then best first. Below them are
// the best matches from the rest of the site.
import { type Signal, signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { once } from "../../wasm/js/compile.js";
import { VERBATIM } from "../ui/ModalForm.js";
import { Prose } from "../ui/Prose.js";
import { count } from "../words.js";
import { type Entry, grouped, Search } from "./search.js";

interface Props<T> {
  noun: string;
  placeholder: string;
  query: Signal<string>;
  items: readonly T[];
  entryOf(item: T): Entry;
  current?: T;
  /** What stands in place of the groups while there is no query. */
  idle?: ComponentChildren;
  children(item: T): ComponentChildren;
}

const OTHERS_SHOWN = 8;

const everything = signal<Search | undefined>(undefined);
const loadEverything = once(async () => {
  everything.value = await (await import("./everything.js")).searchOfEverything();
});

/** `children` draws the content of one link. Enter in the field opens the best match. */
export function Finder<T extends { group: string }>(props: Props<T>) {
  const { noun, placeholder, query, items, entryOf, current, idle, children } = props;
  const search = useMemo(() => new Search(items.map(entryOf)), [items]);
  const searching = query.value.trim() !== "";
  useEffect(() => {
    // Offline, the page's own entries are still found.
    if (searching) loadEverything().catch(() => {});
  }, [searching]);
  const found = searching ? search.find(query.value) : search.entries;
  const own = new Set(search.entries.map(({ address }) => address));
  const others = searching
    ? (everything.value?.find(query.value).filter(({ address }) => !own.has(address)) ?? [])
    : [];
  const best = found[0] ?? others[0];
  const list = (members: readonly T[]) => (
    <ul>
      {members.map((item) => {
        const address = search.entries[items.indexOf(item)]?.address;
        return (
          <li key={address}>
            <a href={address} aria-current={item === current ? "page" : undefined}>
              {children(item)}
            </a>
          </li>
        );
      })}
    </ul>
  );
  const groups = () =>
    grouped(items).map(([group, members]) => (
      <section key={group}>
        <h3>{group}</h3>
        {list(members)}
      </section>
    ));
  return (
    <>
      <search>
        <input
          type="search"
          class="field"
          aria-label={`Search the ${noun}s`}
          placeholder={placeholder}
          value={query.value}
          onInput={({ currentTarget }) => (query.value = currentTarget.value)}
          onKeyDown={({ key }) => {
            if (key === "Enter" && searching && best) location.hash = best.address;
          }}
          {...VERBATIM}
        />
        <p role="status">{found.length ? count(found.length, noun) : `No ${noun} has all those words.`}</p>
      </search>
      {searching || !idle ? (
        <div class="found">
          {searching ? list(found.flatMap((entry) => items[search.entries.indexOf(entry)] ?? [])) : groups()}
          {others.length > 0 && <Others entries={others.slice(0, OTHERS_SHOWN)} />}
        </div>
      ) : (
        idle
      )}
    </>
  );
}

function Others({ entries }: { entries: Entry[] }) {
  return (
    <section class="others" aria-label="Elsewhere on this site">
      <h3>Elsewhere on this site</h3>
      <ol>
        {entries.map(({ address, kind, title }) => (
          <li key={address}>
            <a href={address}>
              <span class="kind">{kind}</span>{" "}
              <span>
                <Prose text={title} />
              </span>
            </a>
          </li>
        ))}
      </ol>
    </section>
  );
}
