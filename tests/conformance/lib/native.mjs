// The native build behind the same run({ files, args, dialect }) call as the package.
import { spawn } from "node:child_process";
import { resolve } from "node:path";
import { createInterface } from "node:readline";

export function nativeEngine(project) {
  let child;
  let lines;
  return {
    async run({ files, args, dialect }) {
      if (!child) {
        const binary = process.env.PLANPAD_NATIVE ?? resolve(project, "target/debug/planpad-native");
        child = spawn(binary, { stdio: ["pipe", "pipe", "inherit"] });
        lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
      }
      child.stdin.write(`${JSON.stringify({ files, args, dialect })}\n`);
      const { value, done } = await lines.next();
      if (done) {
        child = undefined;
        throw new Error("the engine crashed");
      }
      const result = JSON.parse(value);
      return { ...result, plan: result.plan === null ? undefined : JSON.parse(result.plan) };
    },
    close: () => child?.stdin.end(),
  };
}
