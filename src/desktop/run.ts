import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { isatty } from "node:tty";
import { DriverError } from "../model/errors.js";
import { type Desktop, type DesktopOptions, startDesktop } from "./index.js";

const FORWARDED = ["SIGINT", "SIGTERM"] as const;

function signalStatus(signal: NodeJS.Signals): number {
  return 128 + constants.signals[signal];
}

async function exitStatus(child: ChildProcess, command: string): Promise<number> {
  try {
    const [code, signal] = (await once(child, "exit")) as [number, null] | [null, NodeJS.Signals];
    return signal === null ? code : signalStatus(signal);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw code === "ENOENT"
      ? new DriverError("not_installed", `Cannot run ${command}: no such program.`)
      : new DriverError("invalid_arguments", `Cannot run ${command}: ${code ?? message}.`);
  }
}

/**
 * Runs one command on a desktop of its own, with this process's standard streams, and then closes the desktop.
 * Returns the command's exit code, or 128 plus the number of the signal that ended it.
 */
export async function runOnDesktop(
  command: string,
  args: readonly string[] = [],
  options: DesktopOptions = {},
): Promise<number> {
  if (!command) throw new DriverError("invalid_arguments", "Name a command to run on the desktop.");
  const interrupted = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, interrupted.signal]) : interrupted.signal;
  let desktop: Desktop | undefined;
  let child: ChildProcess | undefined;
  const forward = (name: NodeJS.Signals): void => {
    if (child) child.kill(name);
    else interrupted.abort(name);
  };

  for (const name of FORWARDED) process.on(name, forward);
  try {
    desktop = await startDesktop({ ...options, signal });
    // At a terminal the command stays in this session, or it would have no job control and no /dev/tty.
    child = desktop.spawn(command, args, { stdio: "inherit", detached: !isatty(0) });
    return await exitStatus(child, command);
  } catch (error) {
    if (interrupted.signal.aborted) return signalStatus(interrupted.signal.reason as NodeJS.Signals);
    throw error;
  } finally {
    for (const name of FORWARDED) process.off(name, forward);
    await desktop?.close();
  }
}
