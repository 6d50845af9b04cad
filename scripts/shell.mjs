// Runs programs from the repository's root, with the tools of `.tools` first on PATH.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
/** Where the build installs its own tools, so that nothing is installed globally. */
export const TOOLS = join(ROOT, ".tools");

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/** A failure whose message says all that the developer needs. */
export class Failure extends Error {}

/** @param {string} message */
export function announce(message) {
  console.error(`\n==> ${message}`);
}

/**
 * Runs a program with its output shown, and throws unless it succeeds.
 * @param {string} program
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 */
export function run(program, args, env) {
  // Programs read what `npm pack` prints, so its `prepare` must keep off stdout.
  const stdout = process.env.npm_lifecycle_event === "prepare" ? process.stderr : "inherit";
  const { status, signal, error } = spawnSync(program, args, {
    ...options(env),
    stdio: ["inherit", stdout, "inherit"],
  });
  if (error) throw new Failure(`could not start ${program}: ${error.message}`);
  check(program, args, status, signal);
}

/**
 * Like `run`, for a program that may go on for ever: a signal that stops this process stops that one too.
 * @param {string} program
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 */
export async function supervise(program, args, env) {
  const child = spawn(program, args, { ...options(env), stdio: "inherit" });
  const stop = () => child.kill("SIGINT");
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  // npm passes a signal only to the shell in between, which ends without passing it on.
  const shell = process.ppid;
  const watch = setInterval(() => process.ppid !== shell && stop(), 500);
  const [status, signal] = await once(child, "exit");
  clearInterval(watch);
  for (const signal of STOP_SIGNALS) process.off(signal, stop);
  check(program, args, status, signal);
}

/**
 * What a program prints, or undefined if it is missing or fails.
 * @param {string} program
 * @param {string[]} args
 */
export function ask(program, args) {
  const { status, stdout } = spawnSync(program, args, { ...options(), encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}

/**
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 */
export function node(args, env) {
  run(process.execPath, args, env);
}

/**
 * Installs packages, and runs none of their scripts.
 * @param {string[]} args
 */
export function npm(args) {
  // The settings of an npm that runs this, such as `npm pack --dry-run` or `npm install --global`, would carry over.
  const all = [...args, "--ignore-scripts", "--no-audit", "--no-fund", "--no-dry-run", "--no-global", "--no-json"];
  if (process.env.npm_execpath?.endsWith("npm-cli.js")) node([process.env.npm_execpath, ...all]);
  else run("npm", all);
}

/**
 * Runs a command that an npm package provides. Going through Node avoids Windows' `.cmd` shims.
 * @param {string} script Its path under node_modules.
 * @param {string[]} args
 */
export function packaged(script, args) {
  node([join("node_modules", script), ...args]);
}

/**
 * @param {string} program
 * @param {string[]} args
 * @param {number | null} status
 * @param {string | null} signal
 */
function check(program, args, status, signal) {
  if (status !== 0) throw new Failure(`${program} ${args[0] ?? ""} ended with ${signal ?? `status ${status}`}`);
}

/** @param {NodeJS.ProcessEnv} [env] */
function options(env) {
  const PATH = [join(TOOLS, "bin"), process.env.PATH].join(delimiter);
  return { cwd: ROOT, env: { ...process.env, PATH, ...env } };
}
