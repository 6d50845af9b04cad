// First visits with an empty cache, to a host that sends gzip as GitHub Pages does. For a test and for a benchmark.
//
// Invariant: the build reads none of these configurations. It reads the opening example and a lesson only to write down
// the text of their plans.
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { encodeLink, parseScenario } from "../../wasm/js/scenario/index.js";
import { startSite } from "./site.js";

const link = (notation: string) => encodeLink(parseScenario(notation));

const SERVICES = `-- main.tf --
variable "services" {
  type    = map(object({ port = number, tags = optional(set(string), []) }))
  default = { web = { port = 80, tags = ["public"] }, db = { port = 5432 } }
}
module "service" {
  for_each = var.services
  source   = "./service"
  name     = format("%s-%04d", upper(each.key), each.value.port)
  subnet   = cidrsubnet("10.0.0.0/16", 8, index(sort(keys(var.services)), each.key))
}
output "summary" { value = jsonencode({ for name, service in module.service : name => service.label }) }
-- service/main.tf --
variable "name" {}
variable "subnet" {}
resource "terraform_data" "this" { input = merge({ name = var.name }, { subnet = var.subnet }) }
output "label" { value = "%{if length(var.name) > 7}long%{else}short%{endif} \${join("/", split("-", var.name))}" }
`;

const HISTORY = `-- main.tf --
resource "random_id" "user" {
  count       = 3
  byte_length = 4
  keepers     = { name = ["ann", "bob", "cy"][count.index] }
}
$ apply
-- main.tf --
resource "random_id" "user" {
  count       = 2
  byte_length = 4
  keepers     = { name = ["bob", "cy"][count.index] }
}
`;

const MISTAKE = `-- main.tf --
variable "region" {}
resource "null_resource" "sound" {}
output "typo" { value = lenght(var.region) }
`;

const AWS = `-- main.tf --
resource "aws_s3_bucket" "logs" { bucket = "example-logs" }
data "aws_iam_policy_document" "read" {
  statement {
    actions   = ["s3:GetObject"]
    resources = ["arn:aws:s3:::example-logs/*"]
  }
}
resource "aws_iam_policy" "read" { policy = data.aws_iam_policy_document.read.json }
`;

/** Each visit's address within the site. */
export const VISITS = {
  "the opening example": "",
  "a link": link(SERVICES),
  "a link with an apply": link(HISTORY),
  "a link with a mistake": link(MISTAKE),
  "a lesson": "#/learn/moved",
  "an AWS snippet": link(AWS),
  "an embed": `embed.html${link(SERVICES)}`,
};

/** A connection that all requests share. */
export interface Line {
  bitsPerSecond: number;
  latencyMs: number;
}

/** What a visit took up to its first live answer. */
export interface Cost {
  seconds: number;
  /** Until the text that the build wrote down was shown, if there is one. */
  secondsToText?: number;
  /** The size of each response that was begun by then, by its path. */
  files: Map<string, number>;
  /** How many of the engine's workers were started. */
  workers: number;
}

/** The responses that are under way take turns with this much. */
const PACKET_BYTES = 8000;

/** Notes the moment in the page itself, since more is fetched soon after. The text that a lesson shows meanwhile has no entries. */
const WATCH_FOR_ANSWER = `window.answered = new Promise((resolve) => {
  let secondsToText;
  const timer = setInterval(() => {
    const has = (selector) => (document.body?.shadowRoot ?? document).querySelector("[role=tabpanel] " + selector);
    if (has(".preview")) secondsToText ??= performance.now() / 1000;
    if (!has("article")) return;
    clearInterval(timer);
    resolve({ time: Date.now(), seconds: performance.now() / 1000, secondsToText });
  }, 10);
});`;

/** Starts the host and the browser. */
export async function startColdSite() {
  const compressed = new Map<string, Buffer>();
  let [files, line, busyUntil] = [
    new Map<string, { size: number; askedAt: number }>(),
    undefined as Line | undefined,
    0,
  ];
  const site = await startSite(async (name, file) => {
    const askedAt = Date.now();
    const body = compressed.get(name) ?? gzipSync(file);
    compressed.set(name, body);
    if (!files.has(name)) files.set(name, { size: body.length, askedAt });
    const used = line;
    if (used) await sleep(used.latencyMs);
    for (let sent = 0; used && used === line && sent < body.length; sent += PACKET_BYTES) {
      const milliseconds = (8000 * Math.min(PACKET_BYTES, body.length - sent)) / used.bitsPerSecond;
      // A timer that fires late must not slow the line.
      busyUntil = Math.max(busyUntil, performance.now() - 5) + milliseconds;
      await sleep(busyUntil - performance.now());
    }
    return { body, encoding: "gzip" };
  });

  async function visit(address: string, over?: Line): Promise<Cost> {
    [files, line, busyUntil] = [new Map(), over && { ...over }, 0];
    const context = await site.browser.newContext({ viewport: { width: 1280, height: 800 }, serviceWorkers: "block" });
    try {
      const page = await context.newPage();
      const starts: number[] = [];
      page.on("worker", (worker) => worker.url().includes("engine-worker") && starts.push(Date.now()));
      await page.addInitScript(WATCH_FOR_ANSWER);
      await page.goto(site.url + address, { waitUntil: "commit" });
      await page.getByRole("tabpanel", { name: "Plan" }).getByRole("article").first().waitFor({ timeout: 120_000 });
      const { time, ...seconds } = await page.evaluate<{ time: number; seconds: number; secondsToText?: number }>(
        "answered",
      );
      const workers = starts.filter((start) => start <= time).length;
      const needed = [...files].filter(([, { askedAt }]) => askedAt <= time);
      return { ...seconds, files: new Map(needed.map(([path, { size }]) => [path, size])), workers };
    } finally {
      await context.close();
    }
  }
  return { visit, stop: site.stop };
}

/** In kB: what the providers' tables took, and all the rest. */
export function kilobytes({ files }: Cost): { tables: number; rest: number } {
  const sum = (ofTables: boolean) =>
    [...files].reduce((total, [path, size]) => total + (path.includes("/tables/") === ofTables ? size : 0), 0);
  return { tables: Math.round(sum(true) / 1000), rest: Math.round(sum(false) / 1000) };
}
