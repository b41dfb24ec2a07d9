// Launches the fixture form in one toolkit. The app itself reports what happened to it.
import { isDeepStrictEqual } from "node:util";
import { startPython } from "./channel.js";
import { startChromium } from "./chromium.js";
import { connect, until } from "./x-connection.js";

export const TOOLKITS = ["gtk3", "gtk4", "qt", "tk", "chromium"];
export const CANVAS_COLOUR = [0, 128, 255];

export function centre({ x, y, width, height }) {
  return { x: x + Math.floor(width / 2), y: y + Math.floor(height / 2) };
}

class App {
  #channel;
  #server;

  constructor(toolkit, channel, server, windowId) {
    this.#channel = channel;
    this.#server = server;
    this.toolkit = toolkit;
    this.title = channel.name;
    this.pid = channel.child.pid;
    this.windowId = windowId;
    /** Every record so far. */
    this.events = channel.events;
  }

  /** Takes a predicate, or an object whose fields the record must have. */
  waitFor(wanted, options) {
    return this.#channel.waitFor(wanted, options);
  }

  /** `{ values, status, scroll, focus, rects }`, once the app has handled the input that was sent to it before. */
  async state() {
    const { rects, viewport, ...state } = await this.#channel.ask("state");
    return { ...state, rects: await this.#onScreen(rects, viewport) };
  }

  /** One of reset, prepend, rename, remove, set and second-window. Controls keep their first name in records. */
  async command(name, ...args) {
    await this.#channel.ask(name, ...args);
    if (name === "reset") this.events.length = 0;
    if (name === "second-window") {
      await until("the second window", () => this.#server.findWindow(`${this.title} second`));
      await this.#server.windowManagerBarrier();
    }
  }

  async close() {
    await this.#channel.close();
    this.#server.close();
  }

  /** Toolkits have their own ideas of where a window is, so the app measures within it and the server adds the rest. */
  async #onScreen(rects, viewport) {
    const origins = new Map();
    const result = {};
    for (const [name, { window = this.windowId, x, y, width, height }] of Object.entries(rects)) {
      if (!origins.has(window)) origins.set(window, await this.#origin(window, viewport));
      const origin = origins.get(window);
      result[name] = { x: origin.x + x, y: origin.y + y, width, height };
    }
    return result;
  }

  async #origin(window, viewport) {
    const { x, y, width, height } = await this.#server.rect(window);
    if (!viewport) return { x, y };
    // A browser that draws its own frame has even borders, and its title bar above the page.
    const border = Math.floor((width - viewport.width) / 2);
    return { x: x + border, y: y + height - viewport.height - border };
  }
}

/** Resolves when the form is mapped, has its top left corner at x, y and is painted on the screen. */
export async function launch(desktop, toolkit, options = {}) {
  if (!TOOLKITS.includes(toolkit)) throw new Error(`There is no fixture for ${toolkit}`);
  const { title = `${toolkit} form`, controls = 0, x = controls ? 10 : 40, y = 40, saveTo } = options;
  const server = await connect(desktop);
  const settings = { title, controls, saveTo };
  const channel =
    toolkit === "chromium"
      ? await startChromium(desktop, settings)
      : startPython(desktop, `${toolkit}_form.py`, settings);
  try {
    await channel.ready();
    const windowId = await until(`the window "${title}"`, () => server.findWindow(title));
    const app = new App(toolkit, channel, server, windowId);
    await server.windowManagerBarrier();
    await server.place(windowId, { x, y });
    await until(`"${title}" to be painted`, async () => {
      const point = centre((await app.state()).rects.Canvas);
      if (point.x >= server.screen.width || point.y >= server.screen.height) return true;
      if (isDeepStrictEqual(await server.pixel(point.x, point.y), CANVAS_COLOUR)) return true;
      // A window manager may open a window beneath the one in use.
      await server.request("ConfigureWindow", windowId, { stackMode: 0 });
      return false;
    });
    app.events.length = 0;
    return app;
  } catch (error) {
    await channel.close();
    server.close();
    throw error;
  }
}
