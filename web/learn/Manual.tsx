// The manual, from the same Markdown files as in the repository: `#/manual/cli`, `#/manual/cli/check`.
import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Document } from "../ui/Markdown.js";
import { Prose } from "../ui/Prose.js";
import type { Page } from "../ui/pages.js";
import { addressOf } from "../ui/route.js";
import { MANUAL } from "./content/manual.js";
import { entriesOfManual } from "./entries.js";
import { Finder } from "./Finder.js";

const CONTENTS = "README";
const query = signal("");
let sections: (ReturnType<typeof entriesOfManual>[number] & { group: string })[] | undefined;

/** The table of contents for an empty item, and undefined for one that names no page. */
export function pageOf(item: string): Page | undefined {
  const [, name = CONTENTS, anchor] = /^((?:internals\/)?[^/]+)(?:\/(.*))?$/.exec(item) ?? [];
  const text = MANUAL.get(name);
  if (text === undefined) return undefined;
  const title = entriesOfManual(name, text)[0]?.title.replaceAll("`", "") ?? "Manual";
  return { title, view: <ManualPage key={name} name={name} text={text} anchor={anchor} /> };
}

function ManualPage({ name, text, anchor }: { name: string; text: string; anchor: string | undefined }) {
  const main = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const headings = [...(main.current?.querySelectorAll<HTMLElement>("[data-anchor]") ?? [])];
    const heading = headings.find(({ dataset }) => dataset.anchor === anchor) ?? headings[0];
    heading?.setAttribute("tabindex", "-1");
    heading?.focus({ preventScroll: true });
    if (anchor) heading?.scrollIntoView();
  }, [anchor]);
  const page = (
    <div class="reading">
      <Document text={text} resolve={(href) => resolved(name, href)} />
    </div>
  );
  return (
    <main ref={main} class="page">
      <div class="sheet manual">
        {name === CONTENTS ? (
          <Finder
            noun="section"
            placeholder="Search the manual"
            query={query}
            items={allSections()}
            entryOf={(section) => section}
            idle={page}
          >
            {({ title }) => <Prose text={title} />}
          </Finder>
        ) : (
          <>
            <a class="link" href={addressOf("manual")}>
              The manual
            </a>
            {page}
          </>
        )}
      </div>
    </main>
  );
}

function allSections() {
  const pages = [...MANUAL].filter(([name]) => name !== CONTENTS);
  sections ??= pages.flatMap(([name, text]) => entriesOfManual(name, text).map((entry) => ({ ...entry, group: name })));
  return sections;
}

/** The route of a link between two pages. A link to another file of the repository has none. */
function resolved(from: string, href: string): string | undefined {
  const { protocol, pathname, hash } = new URL(href, `docs:/docs/${from}.md`);
  const name = pathname.replace(/^\/docs\/(.*)\.md$/, "$1");
  return protocol === "docs:" && MANUAL.has(name) ? addressOf("manual", name + hash.replace("#", "/")) : undefined;
}
