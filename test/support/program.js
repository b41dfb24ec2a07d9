import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";

export const PACKAGE_ENTRY = new URL("../../dist/index.js", import.meta.url).href;

/** Runs `body` in a Node process of its own, with `Driver` and a `driver` in scope. */
export function runProgram(env, body) {
  const source = `import { Driver } from ${JSON.stringify(PACKAGE_ENTRY)}; const driver = await Driver.create(); ${body}`;
  return spawn(process.execPath, ["--input-type=module", "--eval", source], { env, stdio: ["ignore", "pipe", "pipe"] });
}

export async function finished(child) {
  const [stdout, stderr, [code, signal]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { stdout: stdout.trim(), stderr: stderr.trim(), code: signal ?? code };
}
