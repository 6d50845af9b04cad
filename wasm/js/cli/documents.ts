// Finds the documents that `check` and `render` are given, and reads what their examples name from the disk.
import fs from "node:fs";
import { dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { type Example, exampleOf } from "../blocks.js";
import { messageOf } from "../diagnostics.js";
import { dialectNamed } from "../dialect.js";
import { type Base, FILE_LIST, MAX_EXAMPLE_BYTES, readSources } from "../example-files.js";
import { fileKind } from "../file-kind.js";
import * as Code from "../generated/codes.js";
import { NotationError } from "../scenario/parse.js";
import type { Dialect } from "../types.js";
import { Refusal } from "./command.js";
import { type ExamplePart, type Part, type Placed, partsOf } from "./markdown.js";
import { Mismatch } from "./transcript.js";

/** A Markdown or HTML file. */
export class Document {
  readonly text: string;
  readonly parts: Part[];

  /** `siteRoot` is the folder that an address which starts with `/` leads into. */
  constructor(
    readonly path: string,
    readonly siteRoot: string,
  ) {
    this.text = fs.readFileSync(path, "utf8");
    this.parts = partsOf(this.text, /\.html?$/.test(path));
  }

  /** Where the site that publishes this document has an address. Throws if that is another site. */
  placeOf(address: string): string {
    if (/^([a-z][\w+.-]*:|\/\/)/i.test(address)) throw new Error(`\`${address}\` is not a path on this site.`);
    return join(address.startsWith("/") ? this.siteRoot : dirname(this.path), decodeURIComponent(address));
  }

  /** Throws only `Mismatch`. `written` has the content of files that are about to be written, by their place. */
  async exampleAt(part: ExamplePart, written = new Map<string, string>()): Promise<Example> {
    if (!part.blocks.length && !part.src) throw new Mismatch(part.line, "this `<plan-pad>` has no code block");
    const read = async (address: string) => {
      const place = this.placeOf(address);
      if (written.has(place)) return Buffer.from(written.get(place) ?? "");
      const stat = fs.statSync(place, { throwIfNoEntry: false });
      if (!stat?.isFile()) throw new Error(`There is no file \`${place}\`.`);
      if (stat.size > MAX_EXAMPLE_BYTES) throw new Error(`\`${place}\` has over 16 MB.`);
      return fs.readFileSync(place);
    };
    const base = await readSources(part, read).catch((error) => {
      throw new Mismatch(part.line, messageOf(error));
    });
    return parsed(part.blocks, base);
  }
}

/** Shells differ on `**`, and npm's on Windows expands nothing. A folder stands for its Markdown files. */
export function documentsAt(patterns: readonly string[]): string[] {
  const expanded = (pattern: string) => {
    const stat = fs.statSync(pattern, { throwIfNoEntry: false });
    if (stat?.isFile()) return [pattern];
    const options = { ignore: "**/node_modules/**", expandDirectories: false };
    const found = stat
      ? globSync("**/*.{md,mdx}", { ...options, cwd: pattern }).map((path) => `${pattern.replace(/\/$/, "")}/${path}`)
      : globSync(pattern, options);
    if (!found.length) throw new Refusal(Code.NoSuchFile, `No Markdown file matches \`${pattern}\`.`);
    return found.sort();
  };
  return [...new Set(patterns.flatMap(expanded))];
}

/** What a folder's list of files should say. Site generators drop hidden files and convert pages, so it has neither. */
export function fileListOf(folder: string): string {
  const ignore = ["**/node_modules/**", "**/*.{md,mdx,html,tfstate.backup}", `**/${FILE_LIST}`];
  const paths = globSync("**", { cwd: folder, ignore }).filter((path) => fileKind(path) !== "state");
  return paths
    .sort()
    .map((path) => `${path}\n`)
    .join("");
}

/** The dialect that an example names, or else `fallback`. Throws only `Mismatch`. */
export function dialectOf({ line, dialect }: ExamplePart, fallback: Dialect): Dialect {
  try {
    return dialect === undefined ? fallback : dialectNamed(dialect.toLowerCase());
  } catch (error) {
    throw new Mismatch(line, messageOf(error));
  }
}

function parsed(blocks: Placed[], base?: Base): Example {
  try {
    return exampleOf(blocks, base);
  } catch (error) {
    if (!(error instanceof NotationError)) throw error;
    // Each block parses by itself, so the one at fault is the first that fails alone.
    const [first, ...rest] = blocks;
    if (first && rest.length) for (const block of blocks) parsed([block]);
    throw new Mismatch((first?.line ?? 1) + error.line - 1, error.reason);
  }
}
