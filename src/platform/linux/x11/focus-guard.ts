import { Deadline } from "../../../model/deadline.js";
import { TIMES } from "../../../model/limits.js";
import { activate } from "./activation.js";
import { windowManagerBarrier } from "./barrier.js";
import type { Display } from "./display.js";
import { clientWindows, focusedWindow } from "./windows.js";

/** How long after an action a window that the app opens is taken to be its result. */
const LINGER_MS = 3_000;
/** A window that gets the focus later than this after it opened was chosen by the person. */
const AUTOMATIC_FOCUS_MS = 500;

/**
 * A window manager focuses a new window whoever caused it to open, and no client can stop that. While an action's
 * app may still open one, this watches for it, and hands the focus straight back to the person's window.
 */
export class FocusGuard {
  /** One window of each app that is being acted on, and the timer that ends the watch on it. */
  readonly #apps = new Map<number, NodeJS.Timeout | undefined>();
  /** When each window that those apps opened was first seen, until it has had the focus. */
  readonly #opened = new Map<number, number>();
  #stopListening: (() => void) | undefined;
  #known: number[] = [];
  #person: number | undefined;
  #stirred = false;
  #handedBack = false;
  #work: Promise<void> = Promise.resolve();

  constructor(private readonly display: Display) {}

  async begin(window: number): Promise<void> {
    clearTimeout(this.#apps.get(window));
    this.#apps.set(window, undefined);
    if (this.#stopListening) return;
    const { atoms } = this.display;
    this.#stopListening = this.display.listen(({ name, atom, wid = 0 }) => {
      const ofWatchedApp = name !== "ClientMessage" && name !== "PropertyNotify" && this.#isWatched(wid);
      this.#stirred ||= ofWatchedApp;
      if (atom === atoms._NET_ACTIVE_WINDOW || atom === atoms._NET_CLIENT_LIST_STACKING) this.#review();
    });
    this.#known = await this.#clients();
    this.#person = await focusedWindow(this.display, this.#known);
  }

  /** Lets the window manager catch up with what the action caused. Returns notes for its result. */
  async end(window: number, deadline: Deadline): Promise<string[]> {
    clearTimeout(this.#apps.get(window));
    this.#apps.set(window, setTimeout(() => this.#forget(window), LINGER_MS).unref());
    if (this.#stirred) {
      this.#stirred = false;
      await windowManagerBarrier(this.display, TIMES.effectMs, deadline);
      await deadline.race(this.#work);
    }
    const notes = this.#handedBack ? ["A window that opened took the focus for a moment; it was handed back."] : [];
    this.#handedBack = false;
    return notes;
  }

  close(): void {
    for (const window of this.#apps.keys()) this.#forget(window);
  }

  #forget(window: number): void {
    clearTimeout(this.#apps.get(window));
    this.#apps.delete(window);
    if (this.#apps.size > 0) return;
    this.#stopListening?.();
    this.#stopListening = undefined;
    this.#opened.clear();
  }

  #isWatched(window: number): boolean {
    return [...this.#apps.keys()].some((app) => this.display.sameClient(app, window));
  }

  #clients(): Promise<number[]> {
    return clientWindows(this.display, this.display.childrenOf(this.display.root));
  }

  #review(): void {
    // Nobody waits for this, and there is nothing more to do if the display or the person's window has gone.
    this.#work = this.#work.then(() => this.#handBackIfTaken()).catch(() => {});
  }

  async #handBackIfTaken(): Promise<void> {
    const clients = await this.#clients();
    for (const id of clients)
      if (!this.#known.includes(id) && this.#isWatched(id)) this.#opened.set(id, performance.now());
    this.#known = clients;
    const focused = await focusedWindow(this.display, clients);
    const person = this.#person;
    if (focused === undefined) return;
    const automatic = performance.now() < (this.#opened.get(focused) ?? -Infinity) + AUTOMATIC_FOCUS_MS;
    this.#opened.delete(focused);
    if (automatic && person !== undefined && !this.display.sameClient(person, focused)) {
      await Deadline.run(TIMES.activateMs, (deadline) => activate(this.display, person, true, deadline));
      this.#handedBack = true;
    } else {
      this.#person = focused;
    }
  }
}
