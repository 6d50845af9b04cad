// A smoke test in WebKitGTK, which shares its engine with Safari. It speaks plain WebDriver, on a virtual screen.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { serveSite } from "./site.js";

const driver = process.env.PLANPAD_WEBKIT_DRIVER;

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  server.close();
  return port;
}

async function until(what: string, attempt: () => Promise<unknown>) {
  for (const deadline = Date.now() + 90_000; Date.now() < deadline; await sleep(200)) {
    const value = await attempt().catch(() => undefined);
    if (value) return value;
  }
  assert.fail(`gave up waiting for ${what}`);
}

test("WebKit plans, applies, draws the graph and opens a lesson", {
  skip: !driver && "WebKit is not installed",
}, async (t) => {
  const [site, port] = [await serveSite(), await freePort()];
  const child = spawn("xvfb-run", ["-a", driver, `--port=${port}`], { detached: true, stdio: "ignore" });
  t.after(() => {
    process.kill(-child.pid);
    site.close();
  });
  const post = async (path: string, body: object) => {
    const response = await fetch(`http://127.0.0.1:${port}/session${path}`, {
      method: "POST",
      body: JSON.stringify(body),
    });
    const { value } = await response.json();
    if (!response.ok) throw new Error(value.message);
    return value;
  };
  const { sessionId } = await until("the browser", () => post("", { capabilities: {} }));
  const run = (script: string, ...args: string[]) => post(`/${sessionId}/execute/sync`, { script, args });
  const shows = (selector: string, text: string) =>
    until(text, () =>
      run("return document.querySelector(arguments[0])?.textContent.includes(arguments[1])", selector, text),
    );
  const click = (selector: string) => run("document.querySelector(arguments[0]).click()", selector);

  await post(`/${sessionId}/url`, { url: site.url });
  await shows("#panel-Plan .entries", "random_pet.cluster");
  await shows(".inline-values", "10.0.");
  assert.equal(await run('return getComputedStyle(document.querySelector(".inline-value")).webkitUserSelect'), "none");
  await click(".run-actions .primary");
  await shows("#panel-Plan", "Applied");
  await click("#tab-Graph");
  await shows("#panel-Graph svg", "cluster");
  await run('location.hash = "#/learn/values"');
  await shows(".guide", "Your task");
});
