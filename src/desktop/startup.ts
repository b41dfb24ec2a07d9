import type { ChildProcess } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { DriverError } from "../model/errors.js";
import type { Supervisor } from "./supervisor.js";

const LOG_TAIL_CHARACTERS = 1000;

/** The start of one desktop. Every wait in it ends early on the deadline, on an abort, or if a server dies. */
export class Startup {
  readonly supervisor: Supervisor;
  readonly #failed: Promise<never>;
  readonly #timer: NodeJS.Timeout;
  readonly #signal: AbortSignal | undefined;
  readonly #onAbort = (): void => this.#fail(this.#signal?.reason);
  #fail: (reason: unknown) => void = () => {};
  #waitingFor = "";

  constructor(supervisor: Supervisor, timeoutMs: number, signal: AbortSignal | undefined) {
    this.supervisor = supervisor;
    this.#failed = new Promise((_, reject) => {
      this.#fail = reject;
    });
    this.#failed.catch(() => {}); // Servers also exit when nothing is waiting.
    this.#timer = setTimeout(() => this.#failWith(`${this.#waitingFor} was not ready in ${timeoutMs} ms`), timeoutMs);
    this.#signal = signal;
    signal?.addEventListener("abort", this.#onAbort);
  }

  wait<T>(what: string, ready: Promise<T>): Promise<T> {
    this.#waitingFor = what;
    return Promise.race([this.#failed, ready]);
  }

  /** Starts a program that lasts as long as the desktop, and that does not keep Node running. */
  serve(program: string, args: string[], announces: "pipe" | "ignore" = "ignore"): ChildProcess {
    // A file, since nobody would read a pipe once the desktop is up.
    const path = join(this.supervisor.directory, `${program}.log`);
    const log = openSync(path, "a", 0o600);
    try {
      const server = this.supervisor.spawn(program, args, { stdio: ["ignore", log, log, announces] });
      server.once("error", (error) => this.#failWith(`${program} could not be run (${error.message})`));
      server.once("exit", (code, signal) => this.#failWith(`${program} exited with ${signal ?? code}`, logTail(path)));
      server.unref();
      return server;
    } finally {
      closeSync(log);
    }
  }

  /** Starts a server that writes one line to descriptor 3 when it is ready, and returns that line. */
  async serveAndRead(program: string, args: string[]): Promise<string> {
    const input = this.serve(program, args, "pipe").stdio[3] as Readable;
    try {
      return await this.wait(program, new Promise((resolve) => createInterface({ input }).once("line", resolve)));
    } finally {
      input.destroy();
    }
  }

  /** Runs a program to its end and returns what it printed. */
  run(what: string, program: string, args: string[]): Promise<string> {
    const child = this.supervisor.spawn(program, args, { stdio: ["ignore", "pipe", "pipe"] });
    const printed = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name]?.on("data", (chunk: Buffer) => {
        printed[name] += chunk;
      });
    }
    const finished = new Promise<string>((resolve) => {
      child.once("error", (error) => this.#failWith(`${program} could not be run (${error.message})`));
      child.once("close", (code) => {
        if (code === 0) resolve(printed.stdout.trim());
        else this.#failWith(`${what} did not answer`, printed.stderr.trim());
      });
    });
    return this.wait(what, finished);
  }

  finish(): void {
    clearTimeout(this.#timer);
    this.#signal?.removeEventListener("abort", this.#onAbort);
  }

  #failWith(cause: string, output = ""): void {
    this.#fail(new DriverError("desktop_unavailable", `The desktop did not start: ${cause}.\n${output}`.trim()));
  }
}

function logTail(path: string): string {
  try {
    return readFileSync(path, "utf8").slice(-LOG_TAIL_CHARACTERS);
  } catch {
    return ""; // The desktop has closed.
  }
}
