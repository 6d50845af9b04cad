// Every relative link in the README, the changelog and the manual leads to a file, and to a heading if it names one.
import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { test } from "node:test";
import { Marked, type Token } from "marked";
import { globSync } from "tinyglobby";
import { ROOT, Scratch } from "./program.js";

/** Every token of a Markdown file, nested ones included. */
function tokensOf(file: string): Token[] {
  const markdown = new Marked();
  const tokens: Token[] = [];
  markdown.walkTokens(markdown.lexer(fs.readFileSync(file, "utf8")), (token) => void tokens.push(token));
  return tokens;
}

/** The anchors that GitHub gives a file's headings. It numbers a heading that repeats. */
function anchorsOf(file: string): Set<string> {
  const anchors = new Set<string>();
  for (const token of tokensOf(file)) {
    if (token.type !== "heading") continue;
    const slug = token.text
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-");
    let anchor = slug;
    for (let repeat = 1; anchors.has(anchor); repeat += 1) anchor = `${slug}-${repeat}`;
    anchors.add(anchor);
  }
  return anchors;
}

function relativeLinksOf(file: string): string[] {
  const links = tokensOf(file).flatMap((token) =>
    token.type === "link" || token.type === "image" ? [token.href] : [],
  );
  return links.filter((link) => !URL.canParse(link));
}

function brokenLinksOf(file: string): string[] {
  return relativeLinksOf(file).filter((link) => {
    const [path, anchor] = link.split("#").map(decodeURIComponent);
    const target = path ? resolve(dirname(file), path) : file;
    if (!fs.existsSync(target)) return true;
    return anchor !== undefined && target.endsWith(".md") && !anchorsOf(target).has(anchor);
  });
}

const MANUAL = globSync("docs/**/*.md", { cwd: ROOT });

test("every relative link in our own documents resolves", () => {
  const pages = ["README.md", "CHANGELOG.md", ...MANUAL];
  const broken = pages.flatMap((page) => brokenLinksOf(join(ROOT, page)).map((link) => `${page}: ${link}`));
  assert.deepEqual(broken, []);
});

test("the manual's index lists every page", () => {
  const listed = relativeLinksOf(join(ROOT, "docs/README.md")).map((link) => `docs/${link}`);
  const unlisted = MANUAL.filter((page) => !listed.includes(page));
  assert.deepEqual(unlisted, ["docs/README.md"]);
});

test("a link to a missing file or heading is found, also in a table", (t) => {
  const { path } = new Scratch(t, {
    "a.md":
      "# A\n\n[1](#a) [2](b.md#why-0-1) [3](https://example.com/x.md) `[4](code.md)` [5](c.md)\n\n| x |\n| - |\n| [6](b.md#a) |\n",
    "b.md": "# Why? `0`\n\n# Why? `0`\n\n```\n# A\n```\n",
  });
  assert.deepEqual(brokenLinksOf(join(path, "a.md")), ["c.md", "b.md#a"]);
});
