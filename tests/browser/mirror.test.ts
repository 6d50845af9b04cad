// A site whose owner has pointed its downloads at a mirror.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { bundlePage } from "../../scripts/site.mjs";
import { serveHosts } from "./host-server.js";
import { DIST, hostTest, plans, retype, scratchFolder } from "./hosts.js";
import { MODULES } from "./repositories.js";

hostTest(
  "with a mirror, the button, the policy and every request name only that",
  async ({ page, site, faults, t }) => {
    const mirror = await serveHosts(MODULES);
    t.after(mirror.close);
    site.folder = scratchFolder(t);
    fs.copyFileSync(new URL("../../index.html", import.meta.url), join(site.folder, "index.html"));
    fs.copyFileSync(join(DIST, "icon.svg"), join(site.folder, "icon.svg"));
    process.env.PLANPAD_MIRROR = `${mirror.url}/copies`;
    await bundlePage(site.folder, true);

    await page.goto(site.url);
    const policy = await page.locator("meta[http-equiv]").getAttribute("content");
    assert.ok(policy?.includes(`connect-src 'self' ${mirror.url};`), String(policy));
    await retype(page, 'module "key" { source = "acme/key/aws" }');
    await page.getByRole("button", { name: `Download from ${new URL(mirror.url).host}`, exact: true }).click();
    await plans(page, "module.key.aws_kms_key.this");
    // The requests to a third origin, which the harness counts as faults.
    const asked = faults.splice(0);
    assert.ok(asked.length > 0 && asked.every((url) => url.startsWith(`${mirror.url}/copies/`)), asked.join("\n"));
  },
);
