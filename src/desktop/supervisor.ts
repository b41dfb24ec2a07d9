import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdirSync } from "node:fs";
import type { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { DriverError } from "../model/errors.js";
import { baseEnvironment, type Environment, privateDirectories } from "./environment.js";
import { processInfo, runningProcesses } from "./processes.js";
import { fileIdentity, type Inventory, tearDown } from "./teardown.js";

/** Named from the package root, so that the compiled program is also found when this module runs from source. */
const WATCHDOG = fileURLToPath(new URL("../../dist/desktop/watchdog.js", import.meta.url));

/** A socket's path has room for 107 bytes, and programs make theirs several levels below the desktop's directory. */
const MAX_TMPDIR_BYTES = 30;

function temporaryDirectory(): string {
  const preferred = resolve(tmpdir());
  // The path goes unescaped into bus addresses and XML, some of them written by other programs.
  return preferred.length <= MAX_TMPDIR_BYTES && /^[\w./-]+$/.test(preferred) ? preferred : "/tmp";
}

function ended(child: ChildProcess): Promise<void> {
  return new Promise((done) => {
    if (child.pid === undefined) child.once("error", () => done());
    else child.once("exit", () => done());
  });
}

/** Starts a desktop's processes, and sees to it that they and its files go when it closes or this process dies. */
export class Supervisor {
  readonly directory: string;
  readonly env: Environment;
  readonly #inventory: Inventory;
  readonly #watchdog: ChildProcess;
  readonly #watchdogEnded: Promise<void>;
  readonly #children = new Map<ChildProcess, Promise<void>>();
  #closing: Promise<void> | undefined;

  constructor() {
    const id = randomBytes(6).toString("hex");
    // The id is in the name and not the value, so that a desktop started on a desktop carries both markers.
    const marker = `SECONDSEAT_DESKTOP_${id}`;
    this.directory = join(temporaryDirectory(), `secondseat-${id}`);
    this.env = { ...baseEnvironment(this.directory), [marker]: "1" };

    // With a session and an environment of its own, it is spared by whatever ends this process's group or desktop.
    this.#watchdog = spawn(process.execPath, [WATCHDOG], {
      cwd: "/",
      detached: true,
      env: { ELECTRON_RUN_AS_NODE: "1", LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH },
      stdio: ["pipe", "ignore", "ignore"],
    });
    this.#watchdogEnded = ended(this.#watchdog);
    this.#watchdog.stdin?.on("error", () => {}); // If it has died, close() does its work.
    this.#watchdog.unref();
    (this.#watchdog.stdin as Socket | null)?.unref();

    const since = processInfo(this.#watchdog.pid ?? process.pid)?.started ?? 0;
    this.#inventory = { directory: this.directory, marker, since, processes: [], sessions: [] };
    this.#publish();
  }

  makeDirectories(): void {
    for (const path of [this.directory, ...Object.values(privateDirectories(this.directory))]) {
      mkdirSync(path, { mode: 0o700 });
    }
  }

  spawn(command: string, args: readonly string[], options: SpawnOptions = {}): ChildProcess {
    if (this.#closing) throw new DriverError("desktop_unavailable", `Cannot start ${command}: the desktop is closed.`);
    const { detached = true } = options;
    const child = spawn(command, args, { ...options, detached, shell: false, env: { ...this.env, ...options.env } });
    const { pid } = child;
    if (pid === undefined) return child; // It emits "error".

    const info = processInfo(pid);
    if (info) this.#inventory.processes.push(info);
    if (detached) this.#inventory.sessions.push(pid);
    this.#publish();
    this.#children.set(child, ended(child));
    child.once("exit", () => {
      this.#children.delete(child);
      if (!this.#closing) this.#adoptOrphans(pid);
    });
    return child;
  }

  ownSocket(path: string): void {
    const identity = fileIdentity(path);
    if (identity) this.#inventory.socket = { path, identity };
    this.#publish();
  }

  close(): Promise<void> {
    this.#closing ??= this.#close();
    return this.#closing;
  }

  async #close(): Promise<void> {
    // A child may have exited without our having heard yet. Until we have, its id can mean no other session.
    const unreaped = [...this.#children.keys()].map(({ pid }) => pid);
    this.#inventory.processes.push(...runningProcesses().filter(({ session }) => unreaped.includes(session)));
    this.#publish();
    this.#watchdog.ref();
    this.#watchdog.stdin?.end();
    await this.#watchdogEnded;
    const survivors = this.#watchdog.exitCode === 0 ? [] : await tearDown(this.#inventory);
    if (survivors.length > 0) {
      throw new DriverError("desktop_unavailable", `Could not end the desktop's processes ${survivors.join(", ")}.`);
    }
    for (const child of this.#children.keys()) child.ref();
    await Promise.all(this.#children.values());
  }

  /** Replaces a child that has exited with what it left running in its session, while the id can mean no other. */
  #adoptOrphans(pid: number): void {
    const inventory = this.#inventory;
    const orphans = runningProcesses().filter(({ session }) => session === pid);
    inventory.processes = [...inventory.processes.filter((each) => each.pid !== pid), ...orphans];
    if (orphans.length === 0) inventory.sessions = inventory.sessions.filter((session) => session !== pid);
    this.#publish();
  }

  #publish(): void {
    this.#watchdog.stdin?.write(`${JSON.stringify(this.#inventory)}\n`);
  }
}
