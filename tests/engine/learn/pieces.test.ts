// What holds for lessons and examples alike: their addresses, their links, their layout and their recorded cases.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { scenarioAfter, textsOf } from "../../../wasm/js/course/piece.js";
import { asWritten } from "../../../wasm/js/scenario/index.js";
import { routeOf } from "../../../web/ui/route.js";
import { session } from "../engine.js";
import { caseOf, FOLDER, PIECES, withoutStates } from "./cases.js";
import { errors, examples, lessons } from "./pieces.js";

const slugs = {
  learn: lessons.map(({ slug }) => slug),
  examples: examples.map(({ slug }) => slug),
  errors: errors.map(({ slug }) => slug),
};
const addresses = Object.entries(slugs).flatMap(([area, inArea]) => inArea.map((slug) => `#/${area}/${slug}`));

test("every address that was published still leads somewhere, and to one piece", () => {
  const published = readFileSync(new URL("addresses.txt", import.meta.url), "utf8").match(/^#\/.*/gm) ?? [];
  assert.ok(published.length > 50);
  for (const address of published) assert.ok(addresses.includes(address), address);
  assert.equal(new Set(addresses).size, addresses.length);
});

test("every link leads to a page of the site", async () => {
  const functions = (await session.ask(["assist.functions", null])).map(({ name }) => name);
  const manual = readdirSync("docs").map((name) => name.replace(/\.md$/, ""));
  const links = [...PIECES.values()].flatMap((piece) => textsOf(piece)[2].match(/(?<=\]\()[^)]+/g) ?? []);
  assert.ok(links.length);
  for (const link of links) {
    const { area, item } = routeOf(link);
    assert.ok(["", ...{ ...slugs, functions, manual }[area]].includes(item), link);
  }
});

test("Format leaves every start, solution and variation as it is", async () => {
  for (const piece of PIECES.values()) {
    // The mistake that an error's page starts with may be one that Format mends.
    for (const section of [...(errors.includes(piece) ? [] : [piece.lead]), ...piece.sections].filter(
      ({ heading }) => !/^(Accepts|Refuses)/.test(heading),
    )) {
      const files = Object.fromEntries(asWritten(scenarioAfter(piece, section)).files);
      const { wrote } = await session.run({ files, args: ["fmt", "-recursive"] });
      assert.deepEqual(wrote, {}, `${piece.slug}: ${section.heading}`);
    }
  }
});

for (const [name, piece] of PIECES) {
  test(`${name} is what OpenTofu can run of it, and is recorded`, async () => {
    const [path, text] = [new URL(name, FOLDER), await caseOf(piece)];
    assert.equal(existsSync(path), text !== undefined, "see docs/internals/lessons.md");
    if (text === undefined) return;
    assert.equal(withoutStates(readFileSync(path, "utf8")), withoutStates(text), "see docs/internals/lessons.md");
    assert.ok(existsSync(new URL(name.replace(/case$/, "json"), FOLDER)));
  });
}

test("no case outlives its piece", () => {
  const cases = readdirSync(FOLDER).filter((name) => name.endsWith(".case"));
  assert.deepEqual(
    cases.filter((name) => !PIECES.has(name)),
    [],
  );
});
