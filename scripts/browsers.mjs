// Finds the browsers for the tests, and installs one that is missing where that can be done.
import fs from "node:fs";
import { delimiter, join } from "node:path";
import { announce, ask, Failure, run } from "./shell.mjs";

/** @typedef {{ name: string, commands: string[], applications: string[], debian: string[] }} Browser */

/** @type {Browser} */
const CHROMIUM = {
  name: "Chromium",
  commands: ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"],
  applications: [
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  ],
  debian: ["chromium", "fonts-dejavu-core"],
};

/** @type {Browser} */
const FIREFOX = {
  name: "Firefox",
  commands: ["firefox-esr", "firefox"],
  applications: ["/Applications/Firefox.app/Contents/MacOS/firefox"],
  debian: ["firefox-esr"],
};

/** The browser's full path. */
export function needChromium() {
  const present = process.env.PLANPAD_CHROMIUM ?? findInstalled(CHROMIUM);
  if (present) return present;

  const fromDebian = installDebianPackage(CHROMIUM);
  if (fromDebian) return fromDebian;

  // Playwright could download one, but it would verify no checksum.
  throw new Failure("found no Chromium or Chrome. Install one, or set PLANPAD_CHROMIUM to its path.");
}

/** The browser's full path, if there is one to be had. */
export function findFirefox() {
  return process.env.PLANPAD_FIREFOX ?? findInstalled(FIREFOX) ?? installDebianPackage(FIREFOX);
}

/** @param {Browser} browser */
function findInstalled({ commands, applications }) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = commands.flatMap((name) => folders.map((folder) => join(folder, name)));
  return [...onPath, ...applications].find((path) => fs.existsSync(path) && ask(path, ["--version"]));
}

/**
 * Gives its path. Only root can, and only where there is apt-get.
 * @param {Browser} browser
 */
function installDebianPackage(browser) {
  if (process.getuid?.() !== 0 || !ask("apt-get", ["--version"])) return undefined;
  announce(`Installing ${browser.name} with apt-get`);
  try {
    run("apt-get", ["update", "-q"]);
    const args = ["install", "-qy", "--no-install-recommends", ...browser.debian];
    run("apt-get", args, { DEBIAN_FRONTEND: "noninteractive" });
  } catch (error) {
    console.error(`That did not work: ${error instanceof Error ? error.message : error}`);
  }
  return findInstalled(browser);
}
