// Downloads from a stand-in for GitHub on the loopback interface.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { test } from "node:test";
import { downloadVerified } from "./release.mjs";

const ASSET = { repository: "acme/tool", tag: "v1", name: "tool.tar.gz" };
const ARCHIVE = "acme/tool/releases/download/v1/tool.tar.gz";

const sha256 = (text: string) => createHash("sha256").update(text).digest("hex");

/** Serves `pages` by path, and downloads the asset from there. */
async function download(pages: Record<string, string>, checksumFile: boolean, mirrored = false): Promise<string> {
  const server = createServer((request, response) => {
    const page = pages[request.url ?? ""];
    response.writeHead(page === undefined ? 404 : 200, { connection: "close" }).end(page);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const hosts = { site: `${origin}/site`, api: `${origin}/api`, mirror: mirrored ? `${origin}/mirror` : undefined };
  try {
    return new TextDecoder().decode(await downloadVerified({ ...ASSET, checksumFile }, hosts));
  } finally {
    server.close();
  }
}

function listing(digest: string | null) {
  const assets = [
    { name: "other.zip", digest: `sha256:${sha256("changed")}` },
    { name: ASSET.name, digest },
  ];
  return { "/api/repos/acme/tool/releases/tags/v1": JSON.stringify({ assets }) };
}

for (const [where, inFile, published] of [
  ["the release's listing", false, listing(`sha256:${sha256("genuine")}`)],
  ["a file beside the archive", true, { [`/site/${ARCHIVE}.sha256`]: `${sha256("genuine")}\n` }],
] as const) {
  test(`only an archive with the checksum in ${where} is accepted`, async () => {
    assert.equal(await download({ ...published, [`/site/${ARCHIVE}`]: "genuine" }, inFile), "genuine");
    await assert.rejects(download({ ...published, [`/site/${ARCHIVE}`]: "changed" }, inFile), /its publisher gives/);
  });

  test(`a mirror is held to the checksum in ${where}, and not to its own`, async () => {
    const mirror = (text: string) => ({ [`/mirror/${ARCHIVE}`]: text, [`/mirror/${ARCHIVE}.sha256`]: sha256(text) });
    assert.equal(await download({ ...published, ...mirror("genuine") }, inFile, true), "genuine");
    await assert.rejects(download({ ...published, ...mirror("changed") }, inFile, true), /its publisher gives/);
  });
}

test("an archive with no checksum is refused", async () => {
  const archive = { [`/site/${ARCHIVE}`]: "genuine" };
  await assert.rejects(download({ ...archive, ...listing(null) }, false), /publishes no SHA-256/);
  await assert.rejects(download({ ...archive, [`/site/${ARCHIVE}.sha256`]: "" }, true), /publishes no SHA-256/);
  await assert.rejects(download(archive, false), /answered 404/);
  await assert.rejects(download(archive, true), /answered 404/);
});
