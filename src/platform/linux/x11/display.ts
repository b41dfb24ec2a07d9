import x11, {
  type Callback,
  type Client,
  type InputExtension,
  type ResourceExtension,
  type Setup,
  type XEvent,
} from "x11";
import { DriverError } from "../../../model/errors.js";
import type { ScreenRect } from "../../../model/geometry.js";
import { TIMES } from "../../../model/limits.js";
import { quote } from "../../../model/text.js";
import { type DisplayAddress, nativeCode } from "../native.js";
import { COOKIE_SCHEME, findCookie } from "./xauthority.js";

const ATOM_NAMES = [
  "AT_SPI_BUS",
  "STRING",
  "WM_CLASS",
  "WM_NAME",
  "WM_PROTOCOLS",
  "WM_STATE",
  "WM_TRANSIENT_FOR",
  "_GTK_FRAME_EXTENTS",
  "_NET_ACTIVE_WINDOW",
  "_NET_CLIENT_LIST",
  "_NET_CLIENT_LIST_STACKING",
  "_NET_CURRENT_DESKTOP",
  "_NET_FRAME_EXTENTS",
  "_NET_REQUEST_FRAME_EXTENTS",
  "_NET_RESTACK_WINDOW",
  "_NET_SUPPORTED",
  "_NET_SUPPORTING_WM_CHECK",
  "_NET_WM_DESKTOP",
  "_NET_WM_NAME",
  "_NET_WM_PID",
  "_NET_WM_PING",
  "_NET_WM_STATE",
  "_NET_WM_STATE_HIDDEN",
  "_NET_WM_STATE_MODAL",
  "_NET_WM_WINDOW_TYPE",
  "_NET_WM_WINDOW_TYPE_DND",
  "_NET_WM_WINDOW_TYPE_TOOLTIP",
  "_SECONDSEAT_BARRIER",
] as const;

export type AtomName = (typeof ATOM_NAMES)[number];

const { FocusChange, PropertyChange, StructureNotify, SubstructureNotify, SubstructureRedirect } = x11.eventMask;
const LONGEST_PROPERTY_WORDS = 16_384;
const CLIENT_PID = 2;
const INPUT_ONLY = 2;

const NOTIFY_NORMAL = 0;
const NOTIFY_NONLINEAR = 3;

export function focusEvent(name: "FocusIn" | "FocusOut", window: number): XEvent {
  return { name, wid: window, detail: NOTIFY_NONLINEAR, mode: NOTIFY_NORMAL };
}

const DISPLAY_REMEDY = "Set DISPLAY to a running X server, or start one with `secondseat desktop -- COMMAND`.";

/** The connection that lists windows and talks to the window manager. It never keeps Node alive. */
export class Display {
  readonly atoms = {} as Record<AtomName, number>;
  /** A hidden window of our own, for replies to arrive at. */
  readonly mailbox: number;
  readonly #pending = new Set<(error: DriverError) => void>();
  readonly #listeners = new Set<(event: XEvent) => void>();
  readonly #selected = new Set<number>();
  #resources: ResourceExtension | undefined;
  #screen: Promise<ScreenRect | undefined> | undefined;
  #failure: DriverError | undefined;

  private constructor(
    readonly address: DisplayAddress,
    readonly client: Client,
    readonly root: number,
    private readonly resourceMask: number,
  ) {
    // The package shares one cache of atoms between all connections, even to different servers.
    client.atoms = {};
    client.atom_names = {};
    client.on("event", (event: XEvent) => {
      if (event.name === "ConfigureNotify" && event.wid1 === root) this.#screen = undefined;
      for (const listener of this.#listeners) listener(event);
    });
    client.stream?.unref().on("close", () => this.close());
    client.ChangeWindowAttributes(root, { eventMask: StructureNotify });
    this.mailbox = client.AllocID();
    client.CreateWindow(this.mailbox, root, 0, 0, 1, 1, 0, 0, INPUT_ONLY, 0, { eventMask: PropertyChange });
  }

  static async open(env: NodeJS.ProcessEnv): Promise<Display> {
    const name = env.DISPLAY?.trim();
    if (!name) throw new DriverError("display_unavailable", `DISPLAY is not set. ${DISPLAY_REMEDY}`);
    try {
      const { displayNum, screenNum } = x11.parseDisplay(name);
      const cookie = await findCookie(env, displayNum);
      const auth = { name: cookie.length > 0 ? COOKIE_SCHEME : "", data: cookie.toString("latin1") };
      const [client, setup] = await new Promise<[Client, Setup]>((resolve, reject) => {
        const options = { display: name, auth, shm: false, bufferRequests: true, disableBigRequests: true } as const;
        const client = x11.createClient(options, (error, setup) => (error ? reject(error) : resolve([client, setup])));
        // Once connected, what arrives here is an error about a window that closed, or precedes the socket's close.
        client.on("error", reject);
        const giveUp = (): void => {
          if (client.display) return;
          client.stream?.destroy();
          reject(new Error("it does not answer"));
        };
        setTimeout(giveUp, TIMES.answerMs).unref();
      });
      const screen = setup.screen[Number(screenNum)];
      const display = new Display({ display: name, cookie }, client, screen?.root ?? 0, setup.resource_mask);
      if (!screen) display.close();
      await display.#learnServer();
      return display;
    } catch (cause) {
      const absent = nativeCode(cause) === "ECONNREFUSED";
      const reason = absent ? "no X server is running there" : DriverError.from(cause).message.trim();
      throw new DriverError(
        "display_unavailable",
        `Cannot open display ${quote(name, 80)}: ${reason}. ${DISPLAY_REMEDY}`,
      );
    }
  }

  async #learnServer(): Promise<void> {
    const interned = ATOM_NAMES.map(async (name) => {
      this.atoms[name] = (await this.ask<number>((done) => this.client.InternAtom(false, name, done))) ?? 0;
    });
    [this.#resources] = await Promise.all([
      this.ask<ResourceExtension>((done) => this.client.require("res", done)),
      ...interned,
    ]);
  }

  get lost(): boolean {
    return this.#failure !== undefined;
  }

  /** Undefined where the server answered with an error, as it does for a window that has closed. */
  ask<T>(request: (done: Callback<T>) => void): Promise<T | undefined> {
    return new Promise((resolve, reject) => {
      if (this.#failure) return reject(this.#failure);
      this.#pending.add(reject);
      request((error, reply) => {
        this.#pending.delete(reject);
        resolve(error ? undefined : reply);
        return true;
      });
    });
  }

  #property(window: number, name: AtomName): Promise<{ type: number; format: number; data: Buffer } | undefined> {
    return this.ask((done) => this.client.GetProperty(0, window, this.atoms[name], 0, 0, LONGEST_PROPERTY_WORDS, done));
  }

  async numbers(window: number, name: AtomName): Promise<number[]> {
    const property = await this.#property(window, name);
    if (property?.format !== 32) return [];
    return Array.from({ length: property.data.length / 4 }, (_, index) => property.data.readUInt32LE(index * 4));
  }

  async text(window: number, name: AtomName): Promise<string> {
    const property = await this.#property(window, name);
    return property?.data.toString(property.type === this.atoms.STRING ? "latin1" : "utf8") ?? "";
  }

  async boundsOf(window: number): Promise<ScreenRect | undefined> {
    const [size, origin] = await Promise.all([
      this.ask<{ width: number; height: number }>((done) => this.client.GetGeometry(window, done)),
      this.translate(window, this.root, 0, 0),
    ]);
    return size && origin && { x: origin.destX, y: origin.destY, width: size.width, height: size.height };
  }

  /** Asked again only once the server says that it has changed. */
  async screen(): Promise<ScreenRect> {
    this.#screen ??= this.boundsOf(this.root);
    const screen = await this.#screen;
    if (this.#failure) throw this.#failure;
    return { x: 0, y: 0, width: 0, height: 0, ...screen };
  }

  translate(
    from: number,
    to: number,
    x: number,
    y: number,
  ): Promise<{ child: number; destX: number; destY: number } | undefined> {
    return this.ask((done) => this.client.TranslateCoordinates(from, to, x, y, done));
  }

  /** Undefined for a window that has closed or that draws nothing. */
  async stateOf(window: number): Promise<{ viewable: boolean; unmanaged: boolean } | undefined> {
    const attributes = await this.ask<{ mapState: number; overrideRedirect: number; klass: number }>((done) =>
      this.client.GetWindowAttributes(window, done),
    );
    if (!attributes || attributes.klass === INPUT_ONLY) return undefined;
    return { viewable: attributes.mapState === 2, unmanaged: attributes.overrideRedirect !== 0 };
  }

  /** Back to front. */
  async childrenOf(window: number): Promise<number[]> {
    return (await this.ask<{ children: number[] }>((done) => this.client.QueryTree(window, done)))?.children ?? [];
  }

  /** The window and its ancestors, innermost first, without the root. */
  async ancestry(window: number): Promise<number[]> {
    const tree = await this.ask<{ parent: number }>((done) => this.client.QueryTree(window, done));
    return tree?.parent ? [window, ...(await this.ancestry(tree.parent))] : [];
  }

  /** Where the person's keys go. The answer also shows that the server has handled everything sent before. */
  async inputFocus(): Promise<{ focus: number; revertTo: number }> {
    const reply = await this.ask<{ focus: number; revertTo: number }>((done) => this.client.GetInputFocus(done));
    return reply ?? { focus: 0, revertTo: 0 };
  }

  /** The server's own knowledge comes first: a property can be missing, or be a pid in some container. */
  async pidOf(window: number): Promise<number | undefined> {
    const resources = this.#resources;
    const ids =
      resources &&
      (await this.ask<{ value: number[] }[]>((done) =>
        resources.QueryClientIds([{ client: window, mask: CLIENT_PID }], done),
      ));
    return ids?.[0]?.value[0] || (await this.numbers(window, "_NET_WM_PID"))[0];
  }

  async inputDevices(): Promise<{ use: number; name: string }[]> {
    const input = await this.ask<InputExtension>((done) => this.client.require("xinput", done));
    return (input && (await this.ask<{ use: number; name: string }[]>((done) => input.XIQueryDevice(0, done)))) ?? [];
  }

  /** Whether two windows were made over the same connection. */
  sameClient(a: number, b: number): boolean {
    return ((a ^ b) & ~this.resourceMask) === 0;
  }

  /** Sends an event straight to the client that made the window. */
  post(window: number, event: XEvent): void {
    if (!this.lost) this.client.SendEvent(window, 0, 0, event);
  }

  /** Tells all who watch a window, and so the window manager, that it has the focus. It must be true. */
  announceFocus(window: number): void {
    if (!this.lost) this.client.SendEvent(window, 0, FocusChange, focusEvent("FocusIn", window));
  }

  clientMessage(window: number, type: AtomName, data: number[]): XEvent {
    return { name: "ClientMessage", format: 32, wid: window, message_type: this.atoms[type], data };
  }

  tellWindowManager(window: number, type: AtomName, data: number[]): void {
    if (this.lost) return;
    this.client.SendEvent(
      this.root,
      0,
      SubstructureNotify | SubstructureRedirect,
      this.clientMessage(window, type, data),
    );
  }

  /** Events, but for a change of screen size, are selected only while somebody listens, so that an idle driver is never woken. */
  listen(listener: (event: XEvent) => void): () => void {
    this.#listeners.add(listener);
    this.#select(this.root, PropertyChange | StructureNotify | SubstructureNotify);
    return () => {
      this.#listeners.delete(listener);
      if (this.#listeners.size > 0) return;
      for (const window of this.lost ? [] : this.#selected) {
        this.client.ChangeWindowAttributes(window, { eventMask: window === this.root ? StructureNotify : 0 });
      }
      this.#selected.clear();
    };
  }

  /** Lets the present listeners hear of the window's end. */
  watchWindow(window: number): void {
    this.#select(window, StructureNotify);
  }

  #select(window: number, eventMask: number): void {
    if (this.lost || this.#selected.has(window)) return;
    this.#selected.add(window);
    this.client.ChangeWindowAttributes(window, { eventMask });
  }

  close(): void {
    this.#failure ??= new DriverError("display_unavailable", "The connection to the X server was lost.");
    for (const reject of this.#pending) reject(this.#failure);
    this.#pending.clear();
    this.client.stream?.destroy();
  }
}
