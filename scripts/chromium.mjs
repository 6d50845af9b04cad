// Finds a Chromium for the browser tests, and installs one where there is none.
import fs from "node:fs";
import { delimiter, join } from "node:path";
import { announce, ask, Failure, packaged, run, TOOLS } from "./shell.mjs";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const APPLICATIONS = [
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

/** The browser's full path. */
export async function needChromium() {
  const present = process.env.PLANPAD_CHROMIUM ?? findInstalled();
  if (present) return present;

  // Playwright reads this when it loads, so it is imported only afterwards.
  process.env.PLAYWRIGHT_BROWSERS_PATH = join(TOOLS, "browsers");
  const downloaded = (await import("playwright-core")).chromium.executablePath();
  if (fs.existsSync(downloaded)) return downloaded;

  // Only the distribution's package brings the system libraries that a bare machine lacks.
  const fromDebian = process.getuid?.() === 0 && ask("apt-get", ["--version"]) && installDebianPackage();
  if (fromDebian) return fromDebian;

  announce("Downloading Chromium");
  try {
    packaged("playwright-core/cli.js", ["install", "--no-shell", "chromium"]);
  } catch {
    throw new Failure("could not download Chromium. Install it, or set PLANPAD_CHROMIUM to its path.");
  }
  return downloaded;
}

function findInstalled() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return [...onPath, ...APPLICATIONS].find((path) => fs.existsSync(path) && ask(path, ["--version"]));
}

function installDebianPackage() {
  announce("Installing Chromium with apt-get");
  try {
    run("apt-get", ["update", "-q"]);
    run("apt-get", ["install", "-qy", "--no-install-recommends", "chromium", "fonts-dejavu-core"], {
      DEBIAN_FRONTEND: "noninteractive",
    });
  } catch (error) {
    console.error(`That did not work: ${error instanceof Error ? error.message : error}`);
  }
  return findInstalled();
}
