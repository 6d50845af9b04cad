// A search field, and the links that it finds: by group until there is a query, and then best first.
import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { VERBATIM } from "../ui/ModalForm.js";
import { count } from "../words.js";
import { grouped, search } from "./search.js";

interface Props<T> {
  noun: string;
  placeholder: string;
  query: Signal<string>;
  items: readonly T[];
  fieldsOf(item: T): string[];
  addressOf(item: T): string;
  current?: T;
  children(item: T): ComponentChildren;
}

/** `children` draws the content of one link. Enter in the field opens the best match. */
export function Finder<T extends { group: string }>(props: Props<T>) {
  const { noun, placeholder, query, items, fieldsOf, addressOf, current, children } = props;
  const found = search(items, query.value, fieldsOf);
  const searching = query.value.trim() !== "";
  const list = (members: readonly T[]) => (
    <ul>
      {members.map((item) => (
        <li key={addressOf(item)}>
          <a href={addressOf(item)} aria-current={item === current ? "page" : undefined}>
            {children(item)}
          </a>
        </li>
      ))}
    </ul>
  );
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
            if (key === "Enter" && searching && found[0]) location.hash = addressOf(found[0]);
          }}
          {...VERBATIM}
        />
        <p role="status">{found.length ? count(found.length, noun) : `No ${noun} has all those words.`}</p>
      </search>
      <div class="found">
        {searching
          ? list(found)
          : grouped(found).map(([group, members]) => (
              <section key={group}>
                <h3>{group}</h3>
                {list(members)}
              </section>
            ))}
      </div>
    </>
  );
}
