// The test's end of the conversation with a fixture: records come in, commands go out.
import { EventEmitter } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";

/** The system's own Python, which is the one that has the toolkit bindings. */
const PYTHON = "/usr/bin/python3";
const START_TIMEOUT_MS = 60_000;
const REPLY_TIMEOUT_MS = 15_000;

export const fixturePath = (name) => fileURLToPath(new URL(`../fixtures/${name}`, import.meta.url));

function matcher(wanted) {
  if (typeof wanted === "function") return wanted;
  return (record) => Object.entries(wanted).every(([key, value]) => isDeepStrictEqual(record[key], value));
}

export class Channel {
  /** Always the same array, so it is safe to keep hold of. */
  events = [];
  #emitter = new EventEmitter().setMaxListeners(0);
  #send;
  #nextId = 1;
  #stderr = "";
  #ended;
  #exited;

  constructor(name, child, send) {
    this.name = name;
    this.child = child;
    this.#send = send;
    child.stderr.on("data", (chunk) => {
      this.#stderr = (this.#stderr + chunk).slice(-2000);
    });
    this.#exited = new Promise((resolve) => child.once("exit", resolve).once("error", resolve));
    child.once("error", (error) => this.#end(error.message));
    child.once("close", (code, signal) => this.#end(`it exited with ${signal ?? code}`));
  }

  receive(record) {
    if (record.type !== "reply" && record.type !== "ready") this.events.push(record);
    this.#emitter.emit("record", record);
  }

  ready() {
    return this.#next(({ type }) => type === "ready", START_TIMEOUT_MS, "start");
  }

  /** Resolves with the first record from index `since` on that matches, whether it has come already or not. */
  async waitFor(wanted, { since = 0, timeout = 5000 } = {}) {
    const matches = matcher(wanted);
    const isNew = (record) => this.events.length > since && this.events.at(-1) === record;
    const what = `record ${typeof wanted === "function" ? wanted : JSON.stringify(wanted)}`;
    return (
      this.events.slice(since).find(matches) ??
      this.#next((record) => isNew(record) && matches(record), timeout, what, since)
    );
  }

  /** Runs a command in the fixture, and resolves with the fixture's state after it. */
  async ask(command, ...args) {
    const id = this.#nextId++;
    const reply = this.#next((record) => record.id === id, REPLY_TIMEOUT_MS, `answer "${command}"`);
    this.#send(JSON.stringify({ id, command, args }));
    const { error, state } = await reply;
    if (error) throw new Error(`${this.name} could not run "${command}": ${error}`);
    return state;
  }

  async close() {
    // The fixture leads a process group, and the id is its own until it has been reaped.
    const { pid, exitCode, signalCode } = this.child;
    if (pid && exitCode === null && signalCode === null) process.kill(-pid, "SIGKILL");
    await this.#exited;
  }

  #end(reason) {
    this.#ended ??= reason;
    this.#emitter.emit("end", reason);
  }

  #next(matches, timeout, what, since = 0) {
    return new Promise((resolve, reject) => {
      const stop = () => {
        clearTimeout(timer);
        this.#emitter.off("record", look).off("end", fail);
      };
      const fail = (reason) => {
        stop();
        const seen = this.events.slice(since).map((record) => `\n  ${JSON.stringify(record)}`);
        const log = `Seen:${seen.join("") || " nothing"}\n${this.#stderr}`;
        reject(new Error(`${this.name} did not ${what}: ${reason}. ${log}`));
      };
      const look = (record) => {
        if (!matches(record)) return;
        stop();
        resolve(record);
      };
      const timer = setTimeout(fail, timeout, `${timeout} ms passed`);
      this.#emitter.on("record", look).on("end", fail);
      if (this.#ended) fail(this.#ended);
    });
  }
}

export function startPython(desktop, script, options) {
  const child = desktop.spawn(PYTHON, ["-B", fixturePath(script), JSON.stringify(options)]);
  child.stdin.on("error", () => {}); // The channel reports the exit.
  const channel = new Channel(options.title, child, (line) => child.stdin.write(`${line}\n`));
  createInterface({ input: child.stdout }).on("line", (line) => channel.receive(JSON.parse(line)));
  return channel;
}
