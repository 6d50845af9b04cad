// Finds the browsers for the tests, and installs one that is missing where that can be done.
import fs from "node:fs";
import { delimiter, join } from "node:path";
import { announce, ask, Failure, packaged, run, TOOLS } from "./shell.mjs";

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

const WEBKIT_DRIVER = "/usr/bin/WebKitWebDriver";

/** The browser's full path. */
export async function needChromium() {
  const present = process.env.PLANPAD_CHROMIUM ?? findInstalled(CHROMIUM);
  if (present) return present;

  // Playwright reads this when it loads, so it is imported only afterwards.
  process.env.PLAYWRIGHT_BROWSERS_PATH = join(TOOLS, "browsers");
  const downloaded = (await import("playwright-core")).chromium.executablePath();
  if (fs.existsSync(downloaded)) return downloaded;

  // Only the distribution's package brings the system libraries that a bare machine lacks.
  const fromDebian = installDebianPackage(CHROMIUM);
  if (fromDebian) return fromDebian;

  // The last resort, since Playwright publishes no checksums.
  announce("Downloading Chromium from Playwright, with no checksum to verify");
  try {
    packaged("playwright-core/cli.js", ["install", "--no-shell", "chromium"]);
  } catch {
    throw new Failure("could not download Chromium. Install it, or set PLANPAD_CHROMIUM to its path.");
  }
  return downloaded;
}

/** The browser's full path, if there is one to be had. */
export function findFirefox() {
  return process.env.PLANPAD_FIREFOX ?? findInstalled(FIREFOX) ?? installDebianPackage(FIREFOX);
}

/** The full path of WebKitGTK's WebDriver, if there is one to be had. It needs `xvfb-run` too. */
export function findWebKitDriver() {
  const found = () => (fs.existsSync(WEBKIT_DRIVER) && fs.existsSync("/usr/bin/xvfb-run") ? WEBKIT_DRIVER : undefined);
  if (found()) return found();
  installDebianPackage({
    name: "WebKitGTK",
    commands: [],
    applications: [],
    debian: ["webkit2gtk-driver", "xvfb", "xauth"],
  });
  return found();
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
