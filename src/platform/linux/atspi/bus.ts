import type { Deadline } from "../../../model/deadline.js";
import { DriverError } from "../../../model/errors.js";
import { TIMES } from "../../../model/limits.js";
import {
  type DbusCall,
  type DbusSignal,
  type DbusValue,
  Endpoint,
  type NativeDbus,
  native,
  nativeCode,
} from "../native.js";
import { AppEvents } from "./events.js";

const BUS_REMEDY =
  "Install at-spi2-core, and run inside the desktop's session so that DBUS_SESSION_BUS_ADDRESS is set.";

const DAEMON = {
  destination: "org.freedesktop.DBus",
  path: "/org/freedesktop/DBus",
  interface: "org.freedesktop.DBus",
};
const LAUNCHER = { destination: "org.a11y.Bus", path: "/org/a11y/bus" };
const REGISTRY = "org.a11y.atspi.Registry";
export const ROOT_PATH = "/org/a11y/atspi/accessible/root";
export const PROPERTIES = "org.freedesktop.DBus.Properties";

/** Toolkits announce only what somebody has asked the registry for. */
const WANTED_EVENTS = [
  "object:text-changed",
  "object:state-changed",
  "object:property-change",
  "object:children-changed",
];
/** How long an app's events keep being received after the last action on it. */
const LISTEN_MS = 2_000;

export type Method = Omit<DbusCall, "address" | "kind" | "signature" | "args"> & Partial<DbusCall>;

export function isTimeout(error: unknown): boolean {
  return nativeCode(error) === "dbus.timeout";
}

function sessionBusAddress(env: NodeJS.ProcessEnv): string | undefined {
  const listed = env.DBUS_SESSION_BUS_ADDRESS?.split(";").find((address) => address.startsWith("unix:"));
  return listed ?? (env.XDG_RUNTIME_DIR && `unix:path=${env.XDG_RUNTIME_DIR}/bus`);
}

/** The accessibility bus: finding it, and what its daemon and its registry know. One of these lasts as long as it does. */
export class AccessibilityBus {
  readonly dbus: NativeDbus = native().openDbus((signal) => this.#hear(signal));
  address = "";
  lost = false;
  readonly #pids = new Map<string, number>();
  readonly #subscriptions = new Map<string, NodeJS.Timeout>();
  readonly #events = new Map<string, AppEvents>();
  #registered: Promise<unknown> | undefined;

  private constructor(private readonly env: NodeJS.ProcessEnv) {}

  /** Looks where the toolkits look, in their order. `onRootWindow` is the X property AT_SPI_BUS. */
  static async open(env: NodeJS.ProcessEnv, onRootWindow: string, deadline: Deadline): Promise<AccessibilityBus> {
    const bus = new AccessibilityBus(env);
    const sources = [
      async () => env.AT_SPI_BUS_ADDRESS,
      async () => onRootWindow,
      async () => String((await bus.#askLauncher({ interface: "org.a11y.Bus", member: "GetAddress" }, deadline))[0]),
    ];
    let reason = "";
    for (const source of sources) {
      try {
        const address = await source();
        if (!address) continue;
        await bus.call({ ...DAEMON, member: "GetId", address }, deadline, TIMES.answerMs);
        bus.address = address;
        return bus;
      } catch (error) {
        reason = DriverError.from(error).message;
      }
    }
    bus.close();
    deadline.check();
    throw new DriverError(
      "accessibility_unavailable",
      `The accessibility bus cannot be reached: ${reason}. ${BUS_REMEDY}`,
    );
  }

  #askLauncher(method: Omit<Method, "destination" | "path">, deadline: Deadline): Promise<DbusValue[]> {
    const address = sessionBusAddress(this.env);
    if (!address) throw new Error("there is no session bus");
    return this.call({ ...LAUNCHER, ...method, address }, deadline, TIMES.answerMs);
  }

  /** Whether the desktop tells apps to expose their trees. It is only ever read: setting it affects every app. */
  async isEnabled(deadline: Deadline): Promise<boolean> {
    const method = { interface: PROPERTIES, member: "Get", signature: "ss", args: ["org.a11y.Status", "IsEnabled"] };
    return (await this.#askLauncher(method, deadline))[0] === 1;
  }

  /** Rejects with the addon's own error, whose code is a D-Bus error name. */
  call(method: Method, deadline: Deadline, ms = Number.POSITIVE_INFINITY): Promise<DbusValue[]> {
    deadline.check();
    return deadline.race(this.#send(method, Math.min(ms, deadline.remainingMs)));
  }

  #send(method: Method, timeoutMs: number): Promise<DbusValue[]> {
    return this.dbus.call({ address: this.address, kind: Endpoint.bus, signature: "", args: [], ...method, timeoutMs });
  }

  /** The bus names of a process. The daemon answers for the apps, so a hung one delays nothing. */
  async appsOf(pid: number, deadline: Deadline): Promise<string[]> {
    const method = {
      destination: REGISTRY,
      path: ROOT_PATH,
      interface: "org.a11y.atspi.Accessible",
      member: "GetChildren",
    };
    const [children] = await this.call(method, deadline, TIMES.answerMs);
    const names = new Set(
      Array.isArray(children) ? children.map((child) => String(Array.isArray(child) && child[0])) : [],
    );
    for (const byApp of [this.#pids, this.#events]) {
      for (const name of byApp.keys()) if (!names.has(name)) byApp.delete(name);
    }
    const unknown = [...names].filter((name) => !this.#pids.has(name));
    await Promise.allSettled(
      unknown.map(async (name) => {
        const ask = { ...DAEMON, member: "GetConnectionUnixProcessID", signature: "s", args: [name] };
        this.#pids.set(name, Number((await this.call(ask, deadline))[0]));
      }),
    );
    deadline.check();
    return [...names].filter((name) => this.#pids.get(name) === pid);
  }

  /** Receives the app's events for the next while. If that fails, changes are found a little later, by looking. */
  async subscribe(app: string): Promise<void> {
    const existing = this.#subscriptions.get(app);
    if (existing) return void existing.refresh();
    const match = (member: string): Promise<unknown> => {
      const rule = `type='signal',sender='${app}',interface='org.a11y.atspi.Event.Object'`;
      return this.#send({ ...DAEMON, member, signature: "s", args: [rule] }, TIMES.effectMs).catch(() => {});
    };
    const lapse = (): void => {
      this.#subscriptions.delete(app);
      void match("RemoveMatch");
    };
    this.#subscriptions.set(app, setTimeout(lapse, LISTEN_MS).unref());
    const register = {
      destination: REGISTRY,
      path: "/org/a11y/atspi/registry",
      interface: REGISTRY,
      member: "RegisterEvent",
    };
    this.#registered ??= Promise.allSettled(
      WANTED_EVENTS.map((event) => this.#send({ ...register, signature: "s", args: [event] }, TIMES.effectMs)),
    );
    await Promise.all([match("AddMatch"), this.#registered]);
  }

  eventsOf(app: string): AppEvents {
    const events = this.#events.get(app) ?? new AppEvents();
    this.#events.set(app, events);
    return events;
  }

  #hear(signal: DbusSignal): void {
    if (signal.member === "BusLost" && signal.sender === this.address) this.close();
    this.#events.get(signal.sender)?.hear(signal);
  }

  close(): void {
    this.lost = true;
    for (const timer of this.#subscriptions.values()) clearTimeout(timer);
    this.dbus.close();
  }
}
