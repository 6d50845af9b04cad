// Finds lessons, examples, errors, functions and sections of the manual, by ordinary words or by a pasted error.
import MiniSearch from "minisearch";
import { stemmer } from "stemmer";

/** What a search knows of one thing. Its texts are in order of how much a match in them counts. */
export interface Entry {
  /** Such as `Lesson`. */
  kind: string;
  address: string;
  title: string;
  keywords: string;
  text: string;
  /** Whether the title is the summary of an error, in which `…` stands for the part that varies. */
  isMessage?: boolean;
}

/** Words that a question has, and that say nothing about its subject. `for` and `if` are keywords of the language. */
const FILLER = new Set("a an the to of in on from i do how what is my with error warning".split(" "));
/** A pasted log can be any length, and its first error is near the top. */
const MAX_QUERY_LENGTH = 4000;
const MAX_WORDS = 12;
const ENTRIES_IN_A_TASK = 40;

/** An index of some entries, built when it is first asked. */
export class Search {
  readonly entries: readonly Entry[];
  #index: MiniSearch | undefined;

  constructor(entries: readonly Entry[]) {
    this.entries = entries;
  }

  /** Best first: an error that the query quotes, an entry whose title it is, and then those that have all its words. */
  find(query: string): Entry[] {
    const text = plain(query.slice(0, MAX_QUERY_LENGTH));
    const quoted = this.entries.filter(({ isMessage, title }) => isMessage && quotes(text, plain(title)));
    const named = this.entries.filter(({ title }) => plain(title) === text);
    const matches = wordsOf(text).length > MAX_WORDS ? [] : this.#built().search(text);
    quoted.sort((a, b) => b.title.length - a.title.length);
    return [...new Set([...quoted, ...named, ...matches.flatMap(({ id }) => this.entries[id] ?? [])])];
  }

  /** Builds the index now, a few entries in each task. */
  async prepare(): Promise<void> {
    const index = emptyIndex();
    await index.addAllAsync(this.#documents, { chunkSize: ENTRIES_IN_A_TASK });
    this.#index = index;
  }

  get #documents() {
    return this.entries.map((entry, id) => ({ ...entry, id }));
  }

  #built(): MiniSearch {
    if (this.#index) return this.#index;
    this.#index = emptyIndex();
    this.#index.addAll(this.#documents);
    return this.#index;
  }
}

function emptyIndex(): MiniSearch {
  return new MiniSearch({
    fields: ["title", "keywords", "text"],
    // `for_each` is found as itself, and by each of its parts.
    tokenize: (text) => wordsOf(text).flatMap((word) => (word.includes("_") ? [word, ...word.split("_")] : word)),
    processTerm: (word) => (FILLER.has(word) ? null : stemmer(word)),
    searchOptions: {
      tokenize: wordsOf,
      combineWith: "AND",
      boost: { title: 8, keywords: 5 },
      prefix: (_word, at, words) => at === words.length - 1,
      fuzzy: (word) => word.length > 5 && 1,
    },
  });
}

/** Whether the text has each fixed part of an error's summary. */
export function quotes(text: string, summary: string): boolean {
  return summary.split("…").every((part) => text.includes(part));
}

/** In the order in which the groups first appear. */
export function grouped<T extends { group: string }>(items: readonly T[]): [group: string, members: T[]][] {
  const groups = [...new Set(items.map(({ group }) => group))];
  return groups.map((group) => [group, items.filter((item) => item.group === group)]);
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
}

/** A terminal wraps an error and draws a frame beside it, and a chat tool curls its quotes. */
function plain(text: string): string {
  const straight = text.toLowerCase().replace(/[“”]/g, '"').replaceAll("`", "");
  return straight.replace(/[\s│╷╵]+/g, " ").trim();
}
