// A person at work on the desktop: their window, their mouse and keyboard, and all that they would notice.
import { isDeepStrictEqual } from "node:util";
import { startPython } from "./channel.js";
import { connect, until } from "./x-connection.js";
import { xdotool } from "./xdotool.js";

export const PERSON_COLOUR = [255, 0, 0];

const ASIDE = { x: 940, y: 60, width: 300, height: 240 };
/** How far the window reaches past what it covers, and how far inside its bottom right corner the pointer rests. */
const MARGIN = 16;

function contains(outer, inner) {
  return (
    outer.x <= inner.x &&
    outer.y <= inner.y &&
    outer.x + outer.width >= inner.x + inner.width &&
    outer.y + outer.height >= inner.y + inner.height
  );
}

class Person {
  #desktop;
  #channel;
  #server;

  constructor(desktop, channel, server, windowId) {
    this.#desktop = desktop;
    this.#channel = channel;
    this.#server = server;
    this.title = channel.name;
    this.pid = channel.child.pid;
    this.windowId = windowId;
    /** Records of type key, press, wheel, focus-out and closed, since the last cover() or stepAside(). */
    this.events = channel.events;
  }

  waitFor(wanted, options) {
    return this.#channel.waitFor(wanted, options);
  }

  async cover(app) {
    const frame = await this.#frameRect(app.windowId);
    const target = this.#clip(frame, 0);
    await this.#sitAt(this.#clip(frame, MARGIN));
    const own = await this.#frameRect(this.windowId);
    if (!contains(own, target)) throw new Error(`${JSON.stringify(own)} does not cover ${JSON.stringify(target)}`);
  }

  stepAside() {
    return this.#sitAt(ASIDE);
  }

  async observe() {
    await this.#settle();
    const server = this.#server;
    return {
      active: await server.windowProperty("_NET_ACTIVE_WINDOW"),
      focus: await server.focus(),
      pointer: await server.pointer(),
      stacking: await server.stacking(),
      keymap: await server.keymapDigest(),
    };
  }

  type(text, { delayMs = 0 } = {}) {
    return this.#input("type", "--delay", delayMs, "--", text);
  }

  click() {
    return this.#input("click", "--delay", 0, 1);
  }

  hold(key) {
    return this.#input("keydown", key);
  }

  release(key) {
    return this.#input("keyup", key);
  }

  /** What is in the text field. cover() and stepAside() empty it. */
  async text() {
    return (await this.#settle()).text;
  }

  async close() {
    await this.#channel.close();
    this.#server.close();
  }

  async #input(...args) {
    await xdotool(this.#desktop, ...args);
    await this.#settle();
  }

  /** The window manager may pass something on to the window, and the window may then ask something of it. */
  async #settle() {
    await this.#server.windowManagerBarrier();
    const state = await this.#channel.ask("state");
    await this.#server.windowManagerBarrier();
    return state;
  }

  async #frameRect(window) {
    return this.#server.rect(await this.#server.frameOf(window));
  }

  /** The part of a rectangle, grown by `margin`, that is on the screen. */
  #clip({ x, y, width, height }, margin) {
    const { screen } = this.#server;
    const [left, top] = [Math.max(x - margin, 0), Math.max(y - margin, 0)];
    const right = Math.min(x + width + margin, screen.width);
    const bottom = Math.min(y + height + margin, screen.height);
    return { x: left, y: top, width: right - left, height: bottom - top };
  }

  async #sitAt(rect) {
    const server = this.#server;
    await server.place(this.windowId, rect);
    const { x, y, width, height } = this.#clip(await server.rect(this.windowId), 0);
    const rest = { x: x + width - MARGIN, y: y + height - MARGIN };
    const frame = await server.frameOf(this.windowId);
    const managed = frame !== this.windowId;
    await until("the person's window to be on top and focused", async () => {
      await server.activate(this.windowId);
      await xdotool(this.#desktop, "mousemove", rest.x, rest.y);
      return (
        (await this.#settle()).focused &&
        (!managed || (await server.windowProperty("_NET_ACTIVE_WINDOW")) === this.windowId) &&
        (await server.stacking()).at(-1) === frame &&
        isDeepStrictEqual(await server.pixel(rest.x, rest.y), PERSON_COLOUR)
      );
    });
    await this.#channel.ask("clear");
    this.events.length = 0;
  }
}

export async function seatPerson(desktop, { title = "Person" } = {}) {
  const server = await connect(desktop);
  const channel = startPython(desktop, "person.py", { title });
  try {
    await channel.ready();
    const windowId = await until("the person's window", () => server.findWindow(title));
    const person = new Person(desktop, channel, server, windowId);
    await person.stepAside();
    return person;
  } catch (error) {
    await channel.close();
    server.close();
    throw error;
  }
}
