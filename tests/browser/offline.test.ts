// The site offline, across an update, and under its own Content-Security-Policy.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import type { TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "playwright-core";
import { bundlePage } from "../../scripts/site.mjs";
import { encodeLink, scenarioOfFiles } from "../../wasm/js/scenario/index.js";
import { DIST, hostTest, plans, retype, scratchFolder } from "./hosts.js";

const WITH_WORKERS = { serviceWorkers: "allow" } as const;
const OLD = releaseIn(DIST);

function releaseIn(folder: string): string {
  return fs.readdirSync(join(folder, "v"))[0] ?? assert.fail("no release");
}

async function nextRelease(t: TestContext): Promise<string> {
  const folder = scratchFolder(t);
  fs.copyFileSync(new URL("../../index.html", import.meta.url), join(folder, "index.html"));
  fs.copyFileSync(join(DIST, "icon.svg"), join(folder, "icon.svg"));
  await bundlePage(folder, true, "next");
  return folder;
}

async function visitOnce(page: Page, url: string): Promise<void> {
  await page.goto(url);
  await plans(page, "to add");
  await page.waitForFunction(() => navigator.serviceWorker.controller);
}

/** Needs the graph's chunk, its worker and a cloud's table, none of which a first plan loads. */
async function useWhatLoadsLater(page: Page): Promise<void> {
  await retype(page, 'resource "aws_vpc" "a" {}');
  await page.getByRole("tab", { name: "Plan" }).click();
  await plans(page, "instance_tenancy");
  await page.getByRole("tab", { name: "Graph" }).click();
  await page
    .getByRole("tabpanel", { name: "Graph" })
    .getByRole("button", { name: /aws_vpc/ })
    .waitFor();
}

function releasesUsedBy(page: Page): Set<string> {
  const used = new Set<string>();
  page.on("request", (request) => {
    const release = /\/v\/(\w+)\//.exec(request.url())?.[1];
    if (release) used.add(release);
  });
  return used;
}

async function releasesKept(page: Page): Promise<string[]> {
  return (await page.evaluate(() => caches.keys())).map((name) => name.split(" ").at(-1) ?? "");
}

hostTest(
  "after one visit everything works offline, and none of it was fetched before the engine",
  async ({ page, site }) => {
    await visitOnce(page, site.url);
    const first = (ending: string) => site.asked.findIndex((name) => name.replace(".xz", "").endsWith(ending));
    assert.ok(first("engine.wasm") >= 0 && first("engine.wasm") < first("sw.js") && first("sw.js") < first(".json"));

    site.isDown = true;
    await page.reload();
    await useWhatLoadsLater(page);
    const paths = fs
      .readdirSync(join(DIST, "v"), { recursive: true, encoding: "utf8" })
      .filter((path) => /\.\w+$/.test(path) && !path.includes("tables"));
    const statuses = await page.evaluate(
      (all) => Promise.all(all.map(async (path) => (await fetch(`v/${path}`)).status)),
      paths,
    );
    assert.deepEqual(new Set(statuses), new Set([200]));
    await page.goto(
      `${site.url}index.html?from=chat${encodeLink(scenarioOfFiles({ "main.tf": 'output "o" { value = 42 }' }))}`,
    );
    await plans(page, "o = 42");
  },
  WITH_WORKERS,
);

hostTest(
  "only the tables that were used and those of the lessons are fetched, and they stay usable offline through an update",
  async ({ page, site, t }) => {
    const main = `terraform {\n  required_providers {\n    helm = { version = "~> 2.0" }\n  }\n}
      resource "helm_release" "a" {\n  name = "a"\n  chart = "a/b"\n}`;
    const stored = async (release: string) => {
      for (let tries = 0; tries < 900; tries++) {
        const kept = (name: string) =>
          page.evaluate((url) => caches.match(url).then(Boolean), `v/${release}/tables/${name}`);
        if ((await kept("helm-2.json")) && (await kept("helm.json"))) return;
        await sleep(100);
      }
      assert.fail(`release ${release} did not store both tables`);
    };
    // This table is fetched before there is a service worker, and the next one through it.
    await visitOnce(page, site.url + encodeLink(scenarioOfFiles({ "main.tf": main })));
    await page.getByRole("combobox", { name: "Version of helm" }).selectOption("3.1.2");
    await plans(page, "take_ownership");
    assert.match(await page.getByRole("textbox", { name: "Editor" }).innerText(), /"~> 3.0"/);
    await stored(OLD);
    const tables = site.asked.flatMap((path) => /\/tables\/([\w-]+)/.exec(path)?.[1] ?? []);
    assert.deepEqual(new Set(tables), new Set(["aws", "helm", "helm-2"]));

    site.isDown = true;
    await page.reload();
    await page.getByRole("combobox", { name: "Version of helm" }).waitFor();

    site.isDown = false;
    site.folder = await nextRelease(t);
    await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
    await stored(releaseIn(site.folder));
  },
  WITH_WORKERS,
);

hostTest(
  "an open tab keeps its release through an update, a new tab gets the new one, and the old one goes in the end",
  async ({ page, site, t }) => {
    const usedByOld = releasesUsedBy(page);
    await visitOnce(page, site.url);
    site.folder = await nextRelease(t);
    const next = releaseIn(site.folder);

    const fresh = await page.context().newPage();
    const usedByNew = releasesUsedBy(fresh);
    await fresh.goto(site.url);
    await plans(fresh, "to add");
    const registration = await fresh.evaluateHandle(() => navigator.serviceWorker.ready);
    await fresh.waitForFunction((registered) => registered.waiting, registration);
    await useWhatLoadsLater(page);
    site.isDown = true;
    await fresh.reload();
    await useWhatLoadsLater(fresh);
    assert.deepEqual([[...usedByOld], [...usedByNew]], [[OLD], [next]]);

    // A page of the same origin that the worker does not serve can watch the caches without holding it up.
    site.isDown = false;
    await page.close();
    await fresh.route("**/watcher", (route) => route.fulfill({ contentType: "text/html", body: "" }));
    await fresh.goto(new URL("/watcher", site.url).href);
    for (let tries = 0; tries < 600 && (await releasesKept(fresh)).length > 1; tries++) await sleep(100);
    assert.deepEqual(await releasesKept(fresh), [next]);
  },
  WITH_WORKERS,
);

hostTest(
  "an update that arrives only in part leaves the old release whole",
  async ({ page, site, t }) => {
    await visitOnce(page, site.url);
    site.folder = await nextRelease(t);
    fs.rmSync(join(site.folder, "v", releaseIn(site.folder), "tables", "aws.json"));
    await page.evaluate(async () => {
      const registration = await navigator.serviceWorker.ready;
      await registration.update();
      while (registration.installing) await new Promise((resolve) => setTimeout(resolve, 50));
    });
    assert.ok(site.asked.includes(`v/${releaseIn(site.folder)}/tables/aws.json`));
    site.isDown = true;
    const used = releasesUsedBy(page);
    await page.reload();
    await useWhatLoadsLater(page);
    assert.deepEqual([...used], [OLD]);
  },
  WITH_WORKERS,
);

hostTest("a cached embed.js whose release is gone runs the new release, whole", async ({ page, site, other, t }) => {
  site.folder = await nextRelease(t);
  site.pages["embed.js"] = fs.readFileSync(join(DIST, "embed.js"), "utf8");
  other.pages["index.html"] =
    `<script src="${site.url}embed.js"></script><plan-pad><pre>output "o" { value = 42 }</pre></plan-pad>`;
  await page.goto(other.url);
  await plans(page.locator("plan-pad"), "o = 42");
  // The loader asks for the engine beside its script, and gets neither.
  assert.deepEqual(
    site.asked
      .filter((name) => name.includes(OLD))
      .map((name) => name.replace(".xz", ""))
      .sort(),
    [`v/${OLD}/embed-app.js`, `v/${OLD}/engine.wasm`],
  );
});

hostTest(
  "both pages work under a policy that refuses inline code and other origins",
  async ({ page, site, other, faults }) => {
    const link = encodeLink(scenarioOfFiles({ "main.tf": 'resource "random_pet" "a" {}' }));
    for (const name of ["index.html", "embed.html"]) {
      await page.goto(site.url + name + link);
      await plans(page, "random_pet.a");
      await page.getByRole("button", { name: "Apply", exact: true }).click();
      for (const tab of ["State", "Cloud", "Console", "Plan"]) await page.getByRole("tab", { name: tab }).click();
      await useWhatLoadsLater(page);
      if (name === "index.html") {
        await page.getByRole("button", { name: "Share", exact: true }).click();
        await page.getByRole("dialog").waitFor();
      }
      assert.deepEqual(faults, []);

      await page.evaluate(async (url) => {
        for (const tag of ["script", "style"])
          document.head.append(Object.assign(document.createElement(tag), { textContent: " " }));
        await fetch(url).catch(() => undefined);
      }, other.url);
      const refused = ["script-src", "style-src", "connect-src"];
      while (!refused.every((directive) => faults.some((fault) => fault.includes(directive))))
        await page.waitForEvent("console");
      await page.goto("about:blank");
      faults.length = 0;
    }
    assert.deepEqual(other.asked, []);
  },
);
