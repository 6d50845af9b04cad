// What the builds of the package and of the site have in common. Everything is built in memory first.
import fs from "node:fs";
import { dirname, join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { Failure, ROOT } from "./shell.mjs";

/** @typedef {[path: string, content: Uint8Array | string][]} Built */

/** Where wasm-pack writes the engine and its glue. */
export const PKG = join(ROOT, "wasm", "pkg");

/**
 * The chunks must stay beside the engine and its tables, since the code finds those and the workers relative to itself.
 * @param {import("esbuild").BuildOptions} options
 */
export async function bundle(options) {
  const { build } = await import("esbuild");
  const { outputFiles, metafile } = await build({
    absWorkingDir: ROOT,
    bundle: true,
    format: "esm",
    // Naming the oldest supported Safari adds the prefixes that it needs to the styles.
    target: ["es2022", "safari17.5"],
    external: ["node:*"],
    loader: { ".md": "text", ".tf": "text", ".scenario": "text" },
    plugins: [folders, constructedStyles],
    logLevel: "warning",
    ...options,
    outdir: ".",
    write: false,
    metafile: true,
  });
  /** @type {Built} */
  const files = outputFiles.map(({ path, contents }) => [relative(ROOT, path), contents]);
  return { files, outputs: metafile.outputs };
}

/**
 * Loads one of the build's own TypeScript files.
 * @param {string} path
 */
export async function imported(path) {
  const [[, script = ""] = []] = (await bundle({ entryPoints: [path] })).files;
  return import(`data:text/javascript;base64,${Buffer.from(script).toString("base64")}`);
}

/**
 * Needs the package to be built.
 * @param {"answerOf" | "answersOf"} question
 * @param {Record<string, string>} files
 */
async function planned(question, files) {
  /** @type {typeof import("./answers.js")} */
  const answers = await imported("scripts/answers.ts");
  const { load } = await import(pathToFileURL(join(ROOT, "wasm", "lib", "index.js")).href);
  return answers[question](await load(), files);
}

/**
 * @param {string} folder
 * @param {Built} files
 */
export function writeAll(folder, files) {
  for (const [path, content] of files) {
    fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
    fs.writeFileSync(join(folder, path), content);
  }
}

/**
 * `import texts from "folder:web/learn/lessons"` gives the text of each Markdown file and scenario in that folder, by
 * name. `slugs:` in place of `folder:` gives only the slugs of its pieces, and `answers:` the plan of each.
 * `answer:web/example.ts` gives the plan of the files that this module exports.
 * @type {import("esbuild").Plugin}
 */
const folders = {
  name: "folders",
  setup(build) {
    build.onResolve({ filter: /^(folder|slugs|answers):/ }, ({ path }) => ({ path, namespace: "folder" }));
    build.onResolve({ filter: /^answer:/ }, ({ path }) => ({ path, namespace: "answer" }));
    build.onLoad({ filter: /./, namespace: "answer" }, async ({ path }) => {
      const { EXAMPLE } = await imported(path.slice("answer:".length));
      return { contents: JSON.stringify(await planned("answerOf", EXAMPLE)), loader: "json" };
    });
    build.onLoad({ filter: /./, namespace: "folder" }, async ({ path }) => {
      const [kind, folder = ""] = path.split(":");
      const names = fs
        .readdirSync(join(ROOT, folder))
        .filter((name) => /\.(md|scenario)$/.test(name))
        .sort();
      const textOf = (/** @type {string} */ name) =>
        fs.readFileSync(join(ROOT, folder, name), "utf8").replaceAll("\r\n", "\n");
      const files = Object.fromEntries(names.map((name) => [name, textOf(name)]));
      const slugs = names.flatMap((name) => /^\d+-(.*)\.md$/.exec(name)?.[1] ?? []);
      const value = kind === "answers" ? await planned("answersOf", files) : kind === "slugs" ? slugs : files;
      return { contents: JSON.stringify(value), loader: "json" };
    });
  },
};

/**
 * CodeMirror styles a document with a `<style>` element, which the Content-Security-Policy forbids. This makes it
 * construct a sheet instead, as it does for a shadow root. It has no setting for that.
 * @type {import("esbuild").Plugin}
 */
const constructedStyles = {
  name: "constructed-styles",
  setup(build) {
    build.onLoad({ filter: /[\\/]style-mod\.js$/ }, ({ path }) => {
      const source = fs.readFileSync(path, "utf8");
      const contents = source.replace("!root.head && root.adoptedStyleSheets", "root.adoptedStyleSheets");
      if (contents === source) throw new Failure("style-mod has changed how it picks between elements and sheets");
      return { contents };
    });
  },
};
