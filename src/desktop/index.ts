import type { ChildProcess, SpawnOptions } from "node:child_process";
import { DriverError } from "../model/errors.js";
import { startAccessibility, startSessionBus } from "./buses.js";
import { type DesktopOptions, settingsFrom } from "./options.js";
import { requirePrograms } from "./programs.js";
import { Startup } from "./startup.js";
import { Supervisor } from "./supervisor.js";
import { startWindowManager } from "./window-manager.js";
import { startXServer } from "./x-server.js";

export type { DesktopOptions, WindowManager } from "./options.js";

export interface Desktop extends AsyncDisposable {
  /** The X display, such as ":1". */
  readonly display: string;
  /** The complete environment for a program on this desktop. */
  readonly env: Readonly<Record<string, string>>;
  /** Starts a program on this desktop, with no shell. `options.env` is merged over the desktop's. */
  spawn(command: string, args?: readonly string[], options?: Omit<SpawnOptions, "shell">): ChildProcess;
  /** Ends every process on the desktop and removes its files. It may be called more than once. */
  close(): Promise<void>;
}

/** Starts a private, headless X11 desktop with accessibility on. It ends with this process at the latest. */
export async function startDesktop(options: DesktopOptions = {}): Promise<Desktop> {
  const settings = settingsFrom(options);
  if (process.platform !== "linux") throw new DriverError("desktop_unavailable", "A private desktop needs Linux.");
  requirePrograms(settings.windowManager);
  options.signal?.throwIfAborted();

  const supervisor = new Supervisor();
  const startup = new Startup(supervisor, settings.timeoutMs, options.signal);
  try {
    supervisor.makeDirectories();
    const server = await startXServer(startup, settings);
    await startSessionBus(startup);
    await startAccessibility(startup);
    await startWindowManager(startup, settings.windowManager, server);
    return {
      display: server.display,
      env: Object.freeze({ ...supervisor.env }),
      spawn: (command, args = [], spawnOptions = {}) => supervisor.spawn(command, args, spawnOptions),
      close: () => supervisor.close(),
      [Symbol.asyncDispose]: () => supervisor.close(),
    };
  } catch (error) {
    await supervisor.close();
    if (error instanceof DriverError || error === options.signal?.reason) throw error;
    throw new DriverError("desktop_unavailable", `The desktop did not start: ${(error as Error).message}`);
  } finally {
    startup.finish();
  }
}
