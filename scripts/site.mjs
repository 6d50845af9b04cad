// Builds the site around the `index.html` that Trunk has written.
//
// Invariant: all code and data lie in `v/RELEASE/`, named after their content, and find each other only relative to
// themselves. The few files with lasting names each point into one such folder. So no cache can mix two releases.
import { createHash } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { bundle, writeAll } from "./bundle.mjs";
import { engineForSite } from "./engine/files.mjs";
import { packProviders } from "./providers.mjs";
import { Failure, ROOT } from "./shell.mjs";
import { tablePieces } from "./table-pieces.mjs";

const ENTRIES = {
  main: "web/main.tsx",
  style: "web/styles/index.css",
  "engine-worker": "web/engine/worker.ts",
  "layout-worker": "web/graph/worker.ts",
  "chores-worker": "web/share/chores-worker.ts",
  "embed-app": "web/embed/app.tsx",
  "embed-style": "web/embed/embed.css",
  "embed-frame": "web/embed/frame.ts",
  "embed-frame-style": "web/embed/frame.css",
};

/** @param {string[]} origins The other hosts that a visitor can agree to. */
const policy = (origins) =>
  [
    "default-src 'none'",
    "script-src 'self' 'wasm-unsafe-eval'",
    "worker-src 'self'",
    `connect-src 'self' ${origins.join(" ")}`,
    "style-src 'self'",
    // Chromium itself makes a styled span when someone types over highlighted code.
    "style-src-attr 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");

/**
 * These take seconds to make, and the tests of an update build several sites in one process.
 * @type {Map<boolean, Record<"engine" | "tables", import("./bundle.mjs").Built>>}
 */
const largeFiles = new Map();

/** @param {boolean} forRelease */
async function packLargeFiles(forRelease) {
  const tables = packProviders().files.flatMap(([path, text]) => tablePieces(path, String(text)));
  const packed = { engine: await engineForSite(forRelease), tables };
  largeFiles.set(forRelease, packed);
  return packed;
}

/**
 * @param {string} outdir
 * @param {boolean} forRelease Otherwise nothing is minified or kept for offline use, and Trunk's own script may run.
 * @param {string} [salt] Makes the same sources another release, for tests of an update.
 */
export async function bundlePage(outdir, forRelease, salt = "") {
  const mirror = process.env.PLANPAD_MIRROR ?? "";
  const contentPolicy = policy(await originsFor(mirror));
  const { engine, tables } = largeFiles.get(forRelease) ?? (await packLargeFiles(forRelease));
  const engineFile = engine[0]?.[0] ?? "";
  const ENGINE_FILE = JSON.stringify(engineFile);
  const constants = { FOR_RELEASE: String(forRelease), MIRROR: JSON.stringify(mirror), ENGINE_FILE };
  const style = { minify: forRelease, define: constants };
  const code = await bundle({ ...style, entryPoints: ENTRIES, splitting: true, sourcemap: !forRelease });
  const files = [...code.files, ...engine, ...tables];
  const index = fs.readFileSync(join(outdir, "index.html"), "utf8");
  const frame = fs.readFileSync(join(ROOT, "web", "embed", "embed.html"), "utf8");

  const hash = createHash("sha256").update(salt).update(index).update(frame);
  for (const [path, content] of files) hash.update(path).update(content);
  const release = hash.digest("hex").slice(0, 12);

  /**
   * @param {string} html
   * @param {string} entry
   */
  const page = (html, entry) =>
    html
      .replace(/<!-- The build fills.*\s*/, "")
      .replace(/<meta [^>]*"POLICY"[^>]*>/, (tag) => (forRelease ? tag.replace("POLICY", contentPolicy) : ""))
      .replace("</head>", `${preloads(code.outputs, entry, engineFile)}</head>`)
      .replaceAll("v/RELEASE/", `v/${release}/`);
  const [paths, forLessons] = [files.map(([path]) => path), tablesOfLessons()];
  const optional = paths.filter((path) => path.startsWith("tables/") && !forLessons.has(path.split(/[/.]/)[1]));
  const define = {
    RELEASE: `"${release}"`,
    ENGINE_FILE,
    RELEASE_FILES: JSON.stringify(paths.filter((path) => !optional.includes(path))),
    OPTIONAL_FILES: JSON.stringify(optional),
  };
  const entryPoints = { embed: "web/embed/loader.ts", sw: "web/offline/service-worker.ts" };
  const scripts = await bundle({ entryPoints, format: "iife", minify: forRelease, define });

  fs.rmSync(join(outdir, "v"), { recursive: true, force: true });
  writeAll(join(outdir, "v", release), files);
  writeAll(outdir, [
    ...scripts.files,
    ["latest.js", `export * from "./v/${release}/embed-app.js";\n`],
    ["embed.html", page(frame, "embed-frame.js")],
    ["index.html", page(index, "main.js")],
  ]);
}

/** The newest table of each provider that the tour has a resource of. No lesson pins a version. */
function tablesOfLessons() {
  const folder = join(ROOT, "web", "learn", "lessons");
  const texts = fs.readdirSync(folder).map((name) => fs.readFileSync(join(folder, name), "utf8"));
  return new Set([...texts.join("\n").matchAll(/(?:resource|data) "([a-z]+)_/g)].map(([, name]) => name));
}

/**
 * Asks the one module that names other hosts. It is TypeScript, which Node 20 cannot import as it is.
 * @param {string} mirror Empty for none.
 * @returns {Promise<string[]>}
 */
async function originsFor(mirror) {
  if (mirror && !/^https?:\/\/[\w.:[\]-]+(\/[^\s?#]*)?$/.test(mirror)) {
    throw new Failure(`PLANPAD_MIRROR must be an address such as https://mirror.example.com/planpad, not ${mirror}`);
  }
  const { files } = await bundle({ entryPoints: ["wasm/js/download/hosts.ts"] });
  const code = Buffer.from(files[0]?.[1] ?? "").toString("base64");
  const { origins } = await import(`data:text/javascript;base64,${code}`);
  return origins(mirror || undefined);
}

/**
 * Tags for the chunks that `entry` cannot start without, and for the engine, so that they do not wait for it to arrive.
 * @param {import("esbuild").Metafile["outputs"]} outputs
 * @param {string} entry
 * @param {string} engineFile
 */
function preloads(outputs, entry, engineFile) {
  const chunks = outputs[entry]?.imports.filter(({ kind }) => kind === "import-statement") ?? [];
  const tags = [
    ...chunks.map(({ path }) => `<link rel="modulepreload" href="./v/RELEASE/${path}">`),
    // The editor can show without the engine, so the scripts go first.
    `<link rel="preload" as="fetch" crossorigin fetchpriority="low" href="./v/RELEASE/${engineFile}">`,
  ];
  return tags.map((tag) => `  ${tag}\n  `).join("");
}
