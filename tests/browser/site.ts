// Serves `dist/` under a sub-path, as a plain file host would, and starts the browser.
import { existsSync, readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import { type BrowserContext, chromium } from "playwright-core";

const DIST = new URL("../../dist/", import.meta.url);
const SUB_PATH = "/some/sub/path/";
export const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** Where the code and the data of the site that was last built lie. */
export function releaseFolder(): URL {
  return new URL(`v/${readdirSync(new URL("v/", DIST))[0]}/`, DIST);
}

/** Whether that site has its engine in parts, as it has unless the build was a quick one. */
export function isSplit(): boolean {
  return existsSync(new URL("parts/", releaseFolder()));
}

export type Site = Awaited<ReturnType<typeof startSite>>;

/** What goes out for a file, and in which encoding. It may take its time. */
export type Send = (name: string, body: Buffer) => Promise<{ body: Buffer; encoding?: string }>;

export async function startSite(send?: Send) {
  const { url, close } = await serveSite(send);
  const browser = await chromium.launch({ executablePath: process.env.PLANPAD_CHROMIUM });
  return {
    browser,
    url,
    async stop() {
      await browser.close();
      close();
    },
  };
}

/** A list that grows by each uncaught error, violation of a Content-Security-Policy, and request that is not allowed. */
export function faultsOf(context: BrowserContext, isAllowed: (url: string) => boolean): string[] {
  const faults: string[] = [];
  context.on("weberror", (error) => faults.push(String(error.error().stack)));
  context.on("console", (message) => /Content.Security.Policy/.test(message.text()) && faults.push(message.text()));
  context.on("request", (request) => isAllowed(request.url()) || faults.push(request.url()));
  return faults;
}

export async function serveSite(send: Send = async (_, body) => ({ body })) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? "", DIST);
    const name = pathname.slice(SUB_PATH.length) || "index.html";
    const file = pathname.startsWith(SUB_PATH) && (await readFile(new URL(`./${name}`, DIST)).catch(() => undefined));
    const sent = file ? await send(name, file) : undefined;
    if (sent?.encoding) response.setHeader("content-encoding", sent.encoding);
    response.writeHead(sent ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" });
    response.end(sent?.body);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  server.unref();
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${SUB_PATH}`, close: () => server.close() };
}
