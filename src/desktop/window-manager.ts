import { createRequire } from "node:module";
import { promisify } from "node:util";
import type { WindowManager } from "./options.js";
import type { Startup } from "./startup.js";
import type { XServer } from "./x-server.js";

const ARGUMENTS = {
  openbox: ["--sm-disable"],
  xfwm4: ["--sm-client-disable", "--compositor=off"],
};

/** A window manager may discard what reaches it while it starts, so the question is put again at this interval. */
const ASK_AGAIN_MS = 20;

type Callback<T> = (error: Error | null, value: T) => void;

/** The little of the `x11` package that is used here. */
interface XClient {
  atoms: Record<string, number>;
  stream?: { destroy(): void };
  on(event: "error", listener: (error: Error) => void): void;
  on(event: "event", listener: (event: { atom?: number }) => void): void;
  AllocID(): number;
  InternAtom(onlyIfExists: boolean, name: string, done: Callback<number>): void;
  CreateWindow(id: number, parent: number, x: number, y: number, width: number, height: number): void;
  ChangeWindowAttributes(id: number, values: { eventMask: number }): void;
  SendEvent(destination: number, propagate: boolean, mask: number, event: Buffer): void;
}

interface X11 {
  createClient(server: XServer, done: Callback<{ screen: [{ root: number }] }>): XClient;
  eventMask: Record<"PropertyChange" | "SubstructureRedirect", number>;
}

const CLIENT_MESSAGE = 33;

/**
 * Resolves when a window manager answers _NET_REQUEST_FRAME_EXTENTS, which it does from its main loop.
 * _NET_SUPPORTING_WM_CHECK is no proof: it is set well before windows are managed.
 */
function answers(server: XServer, stop: AbortSignal): Promise<void> {
  const x11 = createRequire(import.meta.url)("x11") as X11;
  return new Promise((resolve, reject) => {
    const client = x11.createClient({ ...server }, (error, display) => {
      if (error) reject(error);
      else ask(display.screen[0].root).catch(reject);
    });
    client.on("error", reject);
    stop.addEventListener("abort", () => client.stream?.destroy());

    async function ask(root: number): Promise<void> {
      client.atoms = {}; // By default the package shares one cache between all servers.
      const intern = promisify(client.InternAtom.bind(client));
      const request = await intern(false, "_NET_REQUEST_FRAME_EXTENTS");
      const reply = await intern(false, "_NET_FRAME_EXTENTS");
      stop.throwIfAborted();

      const window = client.AllocID();
      client.CreateWindow(window, root, 0, 0, 1, 1);
      client.ChangeWindowAttributes(window, { eventMask: x11.eventMask.PropertyChange });
      client.on("event", ({ atom }) => atom === reply && resolve());

      const message = Buffer.alloc(32);
      message.set([CLIENT_MESSAGE, 32]);
      message.writeUInt32LE(window, 4);
      message.writeUInt32LE(request, 8);
      const send = (): void => client.SendEvent(root, false, x11.eventMask.SubstructureRedirect, message);
      const timer = setInterval(send, ASK_AGAIN_MS);
      stop.addEventListener("abort", () => clearInterval(timer));
    }
  });
}

export async function startWindowManager(startup: Startup, name: WindowManager, server: XServer): Promise<void> {
  if (name === "none") return;
  startup.serve(name, ARGUMENTS[name]);
  const asking = new AbortController();
  try {
    await startup.wait(name, answers(server, asking.signal));
  } finally {
    asking.abort();
  }
}
