import type { Deadline } from "../../../model/deadline.js";
import type { CutReason } from "../../../model/elements.js";
import { DriverError, unresponsive } from "../../../model/errors.js";
import { LIMITS, TIMES } from "../../../model/limits.js";
import { type BusObject, type DbusValue, Depth, Endpoint, type WalkPlan } from "../native.js";
import type { Toolkit } from "../toolkits.js";
import { type AccessibilityBus, isTimeout, type Method, PROPERTIES, ROOT_PATH } from "./bus.js";
import type { AppEvents } from "./events.js";
import { type AtspiNode, decodeNodes } from "./flat-tree.js";
import { ROLE_TRAITS } from "./roles.js";

export interface Walked {
  nodes: AtspiNode[];
  scrolledAway: number;
  cut: CutReason | undefined;
}

export type WalkOptions = Partial<WalkPlan> & { budgetMs?: number };

interface CallOptions {
  signature?: string;
  args?: (string | number)[];
  /** The call gets a connection that nothing else needs. */
  alone?: boolean;
}

let lastWalk = 0;

/** Turns the failure of a read into a public error. */
export function rethrowRead(error: unknown): never {
  if (error instanceof DriverError) throw error;
  if (isTimeout(error)) throw unresponsive();
  throw new DriverError(
    "accessibility_unavailable",
    `The app's tree cannot be read: ${DriverError.from(error).message}.`,
  );
}

export function sameObject(a: BusObject, b: BusObject): boolean {
  return a.path === b.path && a.bus === b.bus;
}

export function toObject(pair: DbusValue | undefined): BusObject | undefined {
  const [bus, path] = Array.isArray(pair) ? pair : [];
  return typeof bus === "string" && typeof path === "string" && !path.endsWith("/null") ? { bus, path } : undefined;
}

/** The address of the app's own socket, which is faster than the bus, if it has one that works. */
export async function findPeer(bus: AccessibilityBus, name: string, deadline: Deadline): Promise<string> {
  const root = { destination: name, path: ROOT_PATH };
  try {
    const ask = { ...root, interface: "org.a11y.atspi.Application", member: "GetApplicationBusAddress" };
    const [address] = await bus.call(ask, deadline, TIMES.answerMs);
    if (typeof address !== "string" || !address) return "";
    // The socket of a sandboxed app is not where its address says.
    await bus.call(
      { ...root, address, kind: Endpoint.peer, interface: "org.a11y.atspi.Accessible", member: "GetRole" },
      deadline,
      TIMES.answerMs,
    );
    return address;
  } catch (error) {
    return error instanceof DriverError || isTimeout(error) ? rethrowRead(error) : "";
  }
}

/** One app's connection to the accessibility bus, and its own socket where it offers one. */
export class App {
  readonly root: BusObject;
  /** They arrive only while the app is subscribed to. */
  readonly events: AppEvents;

  constructor(
    readonly bus: AccessibilityBus,
    readonly name: string,
    readonly toolkit: Toolkit,
    private readonly peer: string,
  ) {
    this.root = { bus: name, path: ROOT_PATH };
    this.events = bus.eventsOf(name);
  }

  #method(object: BusObject, method: Omit<Method, "destination" | "path">): Method {
    const direct = this.peer !== "" && object.bus === this.name;
    const route = direct ? { address: this.peer, kind: method.kind ?? Endpoint.peer } : { kind: Endpoint.bus };
    return { destination: object.bus, path: object.path, ...method, ...route };
  }

  /** `method` is like "Text.SetCaretOffset". */
  call(
    object: BusObject,
    method: `${string}.${string}`,
    deadline: Deadline,
    { signature = "", args = [], alone = false }: CallOptions = {},
  ): Promise<DbusValue[]> {
    const [name, member = ""] = method.split(".");
    const call = {
      interface: `org.a11y.atspi.${name}`,
      member,
      signature,
      args,
      kind: alone ? Endpoint.throwaway : undefined,
    };
    return this.bus.call(this.#method(object, call), deadline, TIMES.answerMs);
  }

  /** Reads a property, or with `number` writes it. */
  async property(
    object: BusObject,
    property: `${string}.${string}`,
    deadline: Deadline,
    number?: number,
  ): Promise<DbusValue | undefined> {
    const [name, key = ""] = property.split(".");
    const args = [`org.a11y.atspi.${name}`, key];
    const call =
      number === undefined
        ? { member: "Get", signature: "ss", args }
        : { member: "Set", signature: "ssv", args: [...args, number] };
    return (await this.bus.call(this.#method(object, { interface: PROPERTIES, ...call }), deadline, TIMES.answerMs))[0];
  }

  get coordinates(): number {
    return this.toolkit.windowCoordinates ? 1 : 0;
  }

  async walk(
    roots: BusObject[],
    { budgetMs = TIMES.answerMs, ...plan }: WalkOptions,
    deadline: Deadline,
  ): Promise<Walked> {
    const { bus, toolkit } = this;
    const id = ++lastWalk;
    const walking = bus.dbus.walk({
      ...toolkit,
      id,
      bus: bus.address,
      app: this.name,
      peer: this.peer,
      roots,
      depth: Depth.outline,
      roleTraits: ROLE_TRAITS,
      maxDepth: LIMITS.depth,
      maxNodes: LIMITS.nodes,
      maxText: LIMITS.valueCharacters,
      reachScrolledAway: false,
      keepHiddenRoots: true,
      menusClosed: false,
      coordinates: this.coordinates,
      timeoutMs: Math.min(budgetMs, deadline.remainingMs),
      ...plan,
    });
    const flat = await deadline.race(walking).catch((error) => {
      bus.dbus.cancelWalk({ id });
      return rethrowRead(error);
    });
    if (flat.cut === "timeout" && flat.numbers.length === 0) throw unresponsive();
    return { nodes: decodeNodes(flat), scrolledAway: flat.scrolledAway, cut: flat.cut || undefined };
  }

  /** The objects themselves, without their children. Those that have gone are left out. */
  async describe(objects: BusObject[], options: WalkOptions, deadline: Deadline): Promise<AtspiNode[]> {
    const { nodes, cut } = await this.walk(objects, { maxDepth: 0, ...options }, deadline);
    if (cut === "timeout") throw unresponsive();
    return nodes;
  }

  /** The numbers that a method gives, or none where the object lacks it or has gone. */
  async numbers(
    object: BusObject,
    method: `${string}.${string}`,
    deadline: Deadline,
    options?: CallOptions,
  ): Promise<number[]> {
    const [reply] = await this.call(object, method, deadline, options).catch((error) =>
      error instanceof DriverError || isTimeout(error) ? rethrowRead(error) : [],
    );
    return Array.isArray(reply) ? reply.map(Number) : [];
  }

  async statesOf(object: BusObject, deadline: Deadline): Promise<Pick<AtspiNode, "states">> {
    const [low = 0, high = 0] = await this.numbers(object, "Accessible.GetState", deadline);
    return { states: [low, high] };
  }

  async childrenOf(object: BusObject, deadline: Deadline): Promise<BusObject[]> {
    const [children] = await this.call(object, "Accessible.GetChildren", deadline);
    return (Array.isArray(children) ? children : []).flatMap((child) => toObject(child) ?? []);
  }

  /** Its windows, menus and tooltips, and any other objects that may be such. */
  async topLevels(deadline: Deadline, otherPaths: string[] = []): Promise<AtspiNode[]> {
    const objects = await this.childrenOf(this.root, deadline).catch(rethrowRead);
    return this.describe([...objects, ...otherPaths.map((path) => ({ bus: this.name, path }))], {}, deadline);
  }
}
