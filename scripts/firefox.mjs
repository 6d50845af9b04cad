// Finds a Firefox for the browser tests, and installs Debian's where that can be done.
import fs from "node:fs";
import { delimiter, join } from "node:path";
import { announce, ask, run } from "./shell.mjs";

/** The browser's full path, if there is one to be had. */
export function findFirefox() {
  const present = process.env.PLANPAD_FIREFOX ?? findInstalled();
  if (present || process.getuid?.() !== 0 || !ask("apt-get", ["--version"])) return present;
  announce("Installing Firefox with apt-get");
  try {
    run("apt-get", ["update", "-q"]);
    run("apt-get", ["install", "-qy", "--no-install-recommends", "firefox-esr"], { DEBIAN_FRONTEND: "noninteractive" });
  } catch (error) {
    console.error(`That did not work: ${error instanceof Error ? error.message : error}`);
  }
  return findInstalled();
}

function findInstalled() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = ["firefox-esr", "firefox"].flatMap((name) => folders.map((folder) => join(folder, name)));
  return [...onPath, "/Applications/Firefox.app/Contents/MacOS/firefox"].find((path) => fs.existsSync(path));
}
