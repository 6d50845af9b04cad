// File hosts for the tests of embedding and of updates: each has an origin of its own, and notes what it is asked for.
import assert from "node:assert/strict";
import fs from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { after, before, type TestContext, test } from "node:test";
import { fileURLToPath } from "node:url";
import { type Browser, type BrowserContextOptions, chromium, type Locator, type Page } from "playwright-core";
import { faultsOf, TYPES } from "./site.js";

export const DIST = fileURLToPath(new URL("../../dist/", import.meta.url));

const SUB_PATH = "/a/sub/path/";

export interface Host {
  url: string;
  /** Changing it is a deployment. */
  folder: string;
  /** Files that are served before the folder's. */
  pages: Record<string, string>;
  headers: Record<string, string>;
  /** Whether it drops each connection. */
  isDown: boolean;
  asked: string[];
}

export interface Visit {
  page: Page;
  /** Serves `dist/` as GitHub Pages would, but lets nothing be cached. */
  site: Host;
  /** Another origin, for the pages that embed. */
  other: Host;
  /** Uncaught errors, violations of a Content-Security-Policy, and requests to any third origin. */
  faults: string[];
  t: TestContext;
}

let browser: Browser;
before(async () => {
  browser = await chromium.launch({ executablePath: process.env.PLANPAD_CHROMIUM });
});
after(() => browser.close());

export function hostTest(name: string, body: (visit: Visit) => Promise<void>, options?: BrowserContextOptions) {
  test(name, async (t) => {
    const site = await startHost(t, DIST, { "access-control-allow-origin": "*", "cache-control": "no-store" });
    const other = await startHost(t, scratchFolder(t), {});
    const context = await browser.newContext({
      viewport: { width: 900, height: 800 },
      serviceWorkers: "block",
      ...options,
    });
    t.after(() => context.close());
    context.setDefaultTimeout(60_000);
    const origins = [site, other].map(({ url }) => new URL(url).origin);
    const faults = faultsOf(context, (url) => origins.includes(new URL(url).origin));
    await body({ page: await context.newPage(), site, other, faults, t });
    assert.deepEqual(faults, []);
  });
}

export function scratchFolder(t: TestContext): string {
  const folder = fs.mkdtempSync(join(tmpdir(), "planpad-test-"));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}

/** Waits for the plan of a page or an embed to hold this text. */
export function plans(within: Pick<Locator, "getByRole">, text: string | RegExp): Promise<void> {
  return within.getByRole("tabpanel", { name: "Plan" }).filter({ hasText: text }).waitFor();
}

export async function retype(within: Pick<Locator, "getByRole">, text: string): Promise<void> {
  const editor = within.getByRole("textbox", { name: "Editor" });
  await editor.press("ControlOrMeta+a");
  await editor.page().keyboard.insertText(text);
}

async function startHost(t: TestContext, folder: string, headers: Host["headers"]): Promise<Host> {
  const host: Host = { url: "", folder, pages: {}, headers, isDown: false, asked: [] };
  const server = createServer(async (request, response) => {
    if (host.isDown) return void request.socket.destroy();
    const { pathname } = new URL(request.url ?? "", host.url);
    const name = decodeURIComponent(pathname.slice(SUB_PATH.length)) || "index.html";
    host.asked.push(name);
    const read = () => fs.promises.readFile(join(host.folder, name)).catch(() => undefined);
    const body = pathname.startsWith(SUB_PATH) ? (host.pages[name] ?? (await read())) : undefined;
    response.writeHead(body ? 200 : 404, { ...host.headers, "content-type": TYPES[extname(name)] ?? "text/plain" });
    response.end(body);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => server.close().closeAllConnections());
  host.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${SUB_PATH}`;
  return host;
}
