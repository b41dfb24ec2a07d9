// The parent's handle on a driver's process.
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const CHILD = fileURLToPath(new URL("child.js", import.meta.url));
const STEP_TIMEOUT_MS = 60_000;
const CLOSE_TIMEOUT_MS = 5000;

/** Resolves with a driver that has listed the windows of the private desktop, and done nothing else. */
export async function startContender(desktop, name, extraEnv = {}) {
  const env = {
    HOME: mkdtempSync(join(desktop.env.TMPDIR, "home-")),
    CUA_DRIVER_RS_TELEMETRY_ENABLED: "false",
    ...extraEnv,
  };
  const child = desktop.spawn(process.execPath, [CHILD, name], { env, stdio: ["ignore", "ignore", "inherit", "ipc"] });
  const exited = new Promise((resolve) => {
    child.once("exit", (code, signal) => resolve({ failure: `The driver's process ended with ${signal ?? code}` }));
  });

  async function killUnless(promise, timeoutMs) {
    const timer = setTimeout(() => child.kill("SIGKILL"), timeoutMs);
    return Promise.race([promise, exited]).finally(() => clearTimeout(timer));
  }

  const reply = () => killUnless(new Promise((resolve) => child.once("message", resolve)), STEP_TIMEOUT_MS);

  const contender = {
    /** Resolves with the step's measurements, or with `{ failure }`. */
    ask(step, args) {
      if (!child.connected) return exited;
      child.send({ step, args }, () => {}); // If it cannot be sent, the exit is the reply.
      return reply();
    },
    async close() {
      if (child.connected) child.disconnect();
      await killUnless(exited, CLOSE_TIMEOUT_MS);
    },
  };

  const failure = (await reply()).failure ?? (await contender.ask("listWindows")).failure;
  if (failure) throw new Error(`${name} did not start: ${failure}`);
  return contender;
}
