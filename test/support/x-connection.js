// The tests' own view of the X server. It shares no code with the driver, so it can check the driver.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import x11 from "x11";

const { PropertyChange, SubstructureNotify, SubstructureRedirect } = x11.eventMask;
const CLIENT_MESSAGE = 33;
const STATIC_GRAVITY = 10;
const FROM_PAGER = 2;
const REVERT_TO_PARENT = 2;
const VIEWABLE = 2;
const Z_PIXMAP = 2;
const COOKIE_BYTES = 16;
const TIMEOUT_MS = 20_000;
const POLL_MS = 10;

/** Looks again until `check` gives something truthy. For what no event announces, such as pixels on the screen. */
export async function until(what, check, timeout = TIMEOUT_MS) {
  const deadline = performance.now() + timeout;
  for (;;) {
    const result = await check();
    if (result) return result;
    if (performance.now() > deadline) throw new Error(`Timed out waiting for ${what}`);
    await delay(POLL_MS);
  }
}

export function connect({ env }) {
  const data = readFileSync(env.XAUTHORITY).subarray(-COOKIE_BYTES).toString("latin1");
  const options = { display: env.DISPLAY, auth: { name: "MIT-MAGIC-COOKIE-1", data }, shm: false };
  return new Promise((resolve, reject) => {
    const client = x11.createClient(options, (error, display) => {
      if (error) reject(error);
      else resolve(new XConnection(client, display));
    });
    client.on("error", reject);
  });
}

class XConnection {
  #client;
  #display;

  constructor(client, display) {
    this.#client = client;
    this.#display = display;
    client.atoms = {}; // By default the package shares one cache between all servers.
    const [screen] = display.screen;
    this.root = screen.root;
    this.screen = { width: screen.pixel_width, height: screen.pixel_height };
  }

  close() {
    this.#client.stream.destroy();
  }

  /** Sends any core request, and resolves with its reply or once it is known to have succeeded. */
  request(name, ...args) {
    return new Promise((resolve, reject) => {
      this.#client[name](...args, (error, reply) => {
        if (error) reject(new Error(`${name}: ${error.message}`));
        else resolve(reply);
        return true;
      });
    });
  }

  atom(name) {
    return this.request("InternAtom", false, name);
  }

  async property(window, name) {
    return (await this.request("GetProperty", 0, window, await this.atom(name), 0, 0, 1024)).data;
  }

  async windowProperty(name) {
    const data = await this.property(this.root, name);
    return data.length > 0 ? data.readUInt32LE(0) : null;
  }

  async hasWindowManager() {
    return (await this.windowProperty("_NET_SUPPORTING_WM_CHECK")) !== null;
  }

  async tellWindowManager(window, type, values = []) {
    const message = Buffer.alloc(32);
    message.set([CLIENT_MESSAGE, 32]);
    for (const [index, value] of [window, await this.atom(type), ...values].entries()) {
      message.writeInt32LE(value, 4 + 4 * index);
    }
    await this.request("SendEvent", this.root, false, SubstructureRedirect | SubstructureNotify, message);
  }

  /** Resolves when the window manager, if there is one, has handled everything that it was sent before. */
  async windowManagerBarrier() {
    if (!(await this.hasWindowManager())) return;
    const window = this.#client.AllocID();
    this.#client.CreateWindow(window, this.root, 0, 0, 1, 1, 0, 0, x11.InputOnly, 0, { eventMask: PropertyChange });
    await new Promise((resolve, reject) => {
      const finish = (error) => {
        clearTimeout(timer);
        this.#client.off("event", listener);
        if (error) reject(error);
        else resolve();
      };
      const listener = ({ wid }) => wid === window && finish();
      const timer = setTimeout(finish, TIMEOUT_MS, new Error("The window manager did not answer"));
      this.#client.on("event", listener);
      this.tellWindowManager(window, "_NET_REQUEST_FRAME_EXTENTS").catch(finish);
    });
    await this.request("DestroyWindow", window);
  }

  /** The viewable top-level windows and frames that a window manager could manage, bottom first. */
  async stacking() {
    const { children } = await this.request("QueryTree", this.root);
    const gone = () => ({});
    const all = await Promise.all(children.map((child) => this.request("GetWindowAttributes", child).catch(gone)));
    return children.filter((_, index) => {
      const { mapState, klass, overrideRedirect } = all[index];
      return mapState === VIEWABLE && klass === x11.InputOutput && !overrideRedirect;
    });
  }

  /** The uppermost viewable window with this title, if there is one. */
  async findWindow(title) {
    const search = async (window, depth) => {
      if (String(await this.property(window, "_NET_WM_NAME")) === title) return window;
      if (depth === 0) return undefined;
      const { children } = await this.request("QueryTree", window);
      return (await Promise.all(children.map((child) => search(child, depth - 1)))).find(Boolean);
    };
    const gone = () => undefined;
    const tops = await this.stacking();
    return (await Promise.all(tops.map((top) => search(top, 1).catch(gone)))).findLast(Boolean);
  }

  /** The child of the root that holds this window: its frame, or itself. */
  async frameOf(window) {
    const { parent } = await this.request("QueryTree", window);
    return parent === this.root ? window : this.frameOf(parent);
  }

  async rect(window) {
    const [{ destX, destY }, { width, height }] = await Promise.all([
      this.request("TranslateCoordinates", window, this.root, 0, 0),
      this.request("GetGeometry", window),
    ]);
    return { x: destX, y: destY, width, height };
  }

  /** Puts the window's content at x, y, and resizes it if a size is given. */
  async place(window, rect) {
    if (!(await this.hasWindowManager())) return this.request("ConfigureWindow", window, rect);
    const { x, y, width = 0, height = 0 } = rect;
    const given = width ? 0b1111 : 0b0011;
    const flags = STATIC_GRAVITY | (given << 8) | (FROM_PAGER << 12);
    await this.tellWindowManager(window, "_NET_MOVERESIZE_WINDOW", [flags, x, y, width, height]);
    await this.windowManagerBarrier();
  }

  /** Raises the window and gives it the core keyboard focus. */
  async activate(window) {
    if (await this.hasWindowManager()) {
      await this.tellWindowManager(window, "_NET_ACTIVE_WINDOW", [FROM_PAGER]);
      await this.windowManagerBarrier();
    } else {
      await this.request("ConfigureWindow", window, { stackMode: 0 });
      await this.request("SetInputFocus", window, REVERT_TO_PARENT);
    }
  }

  async pointer() {
    const { rootX, rootY } = await this.request("QueryPointer", this.root);
    return { x: rootX, y: rootY };
  }

  async focus() {
    return (await this.request("GetInputFocus")).focus;
  }

  async keymapDigest() {
    const { min_keycode: first, max_keycode: last } = this.#display;
    const mapping = await this.request("GetKeyboardMapping", first, last - first + 1);
    return createHash("sha256").update(JSON.stringify(mapping)).digest("hex").slice(0, 16);
  }

  /** The [red, green, blue] that the screen shows at a point. */
  async pixel(x, y) {
    const { data } = await this.request("GetImage", Z_PIXMAP, this.root, x, y, 1, 1, 0xffffffff);
    return [data[2], data[1], data[0]];
  }
}
