// Builds the mdBook recipe of docs/embedding.md, from that file's own text.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { needMdBook } from "../../scripts/tools.mjs";
import { hostTest, plans, retype, scratchFolder } from "./hosts.js";

const manual = fs.readFileSync(new URL("../../docs/embedding.md", import.meta.url), "utf8");
const mdbook = await needMdBook();

function fenceUnder(heading: string, language: string): string {
  const found = new RegExp(`## ${heading}.*?^(\`{3,})${language}\n(.*?)^\\1$`, "ms").exec(manual);
  return found?.[2] ?? assert.fail(`no ${language} under ${heading}`);
}

hostTest(
  "an mdBook has live examples, which follow its theme and keep their keys",
  async ({ page, site, other, t }) => {
    const book = scratchFolder(t);
    const files = {
      "book.toml": '[book]\ntitle = "Recipe"\n',
      "theme/head.hbs": fenceUnder("mdBook", "html").replace("https://example.com/planpad/", site.url),
      "src/SUMMARY.md": "- [One](one.md)\n- [Two](two.md)\n",
      "src/one.md": `# One\n\n${fenceUnder("Files, set-up", "md")}`,
      "src/two.md": "# Two\n",
    };
    for (const folder of ["src", "theme"]) fs.mkdirSync(join(book, folder));
    for (const [path, text] of Object.entries(files)) fs.writeFileSync(join(book, path), text);
    execFileSync(mdbook, ["build", book, "--dest-dir", other.folder], { stdio: "pipe" });

    await page.goto(`${other.url}one.html`);
    const pad = page.locator("plan-pad");
    await plans(pad, /length\s+= 1 -> 2/);
    // To mdBook, an arrow turns the page and `s` starts a search.
    await retype(pad, 'output "o" { value = "ye" }');
    for (const key of ["ArrowLeft", "ArrowLeft", "ArrowLeft", "s", "ArrowRight"]) await page.keyboard.press(key);
    await plans(pad, '"yes"');
    assert.equal(page.url(), `${other.url}one.html`);

    const frame = await pad.locator(".planpad").elementHandle();
    assert.equal(await frame?.evaluate((element) => getComputedStyle(element).colorScheme), "light");
    await page.getByRole("button", { name: "Change theme" }).click();
    await page.getByRole("menuitem", { name: "Navy" }).click();
    await page.waitForFunction((element) => element && getComputedStyle(element).colorScheme === "dark", frame);
  },
);
