import type { Deadline } from "../../../model/deadline.js";
import { TIMES } from "../../../model/limits.js";
import { FROM_PAGER, requestActivation } from "./activation.js";
import { windowManagerBarrier } from "./barrier.js";
import type { Display } from "./display.js";
import { clientWindows, focusedWindow, type X11Window } from "./windows.js";

/** How long after an action a window that the app opens is taken to be its result. */
const LINGER_MS = 3_000;
/** A window that gets the focus later than this after it opened was chosen by the person. */
const AUTOMATIC_FOCUS_MS = 500;

/**
 * A window manager focuses a new window, or one that asks, and no client can stop that. While an action's app may
 * still do either, this watches for it, and hands the focus straight back to the person's window.
 */
export class FocusGuard {
  /** The windows that are being acted on, each with its process and the timer that ends the watch. */
  readonly #watched = new Map<number, { pid: number | undefined; timer?: NodeJS.Timeout }>();
  /** The windows of their apps that may be about to take the focus, and since when. */
  readonly #suspects = new Map<number, number>();
  #stopListening: (() => void) | undefined;
  #known: number[] = [];
  #person: number | undefined;
  #stirrings = 0;
  #handBacks = 0;
  #work: Promise<void> = Promise.resolve();

  constructor(private readonly display: Display) {}

  /** Returns what to call after the action: it lets the window manager catch up, and gives notes for the result. */
  async watch({ id, pid }: X11Window): Promise<(deadline: Deadline) => Promise<string[]>> {
    clearTimeout(this.#watched.get(id)?.timer);
    this.#watched.set(id, { pid });
    const [stirrings, handBacks] = [this.#stirrings, this.#handBacks];
    if (!this.#stopListening) await this.#start();
    return async (deadline) => {
      const entry = this.#watched.get(id);
      if (entry) entry.timer = setTimeout(() => this.#forget(id), LINGER_MS).unref();
      if (this.#stirrings > stirrings) {
        await windowManagerBarrier(this.display, TIMES.effectMs, deadline);
        await deadline.race(this.#work);
        if (this.#handBacks > handBacks) await windowManagerBarrier(this.display, TIMES.effectMs, deadline);
      }
      return this.#handBacks > handBacks ? ["The app took the focus for a moment; it was handed back."] : [];
    };
  }

  close(): void {
    for (const window of this.#watched.keys()) this.#forget(window);
  }

  async #start(): Promise<void> {
    const { display } = this;
    this.#stopListening = display.listen(({ name, atom, wid = 0, message_type, data }) => {
      const ofWatchedApp = [...this.#watched.keys()].some((id) => display.sameClient(id, wid));
      if (atom === display.atoms._NET_ACTIVE_WINDOW || atom === display.atoms._NET_CLIENT_LIST) {
        // Nobody waits for this, and there is nothing more to do if the display or the person's window has gone.
        this.#work = this.#work.then(() => this.#handBackIfTaken()).catch(() => {});
      } else if (ofWatchedApp && message_type === display.atoms._NET_ACTIVE_WINDOW && data?.[0] !== FROM_PAGER) {
        // The app itself is asking, as a browser does when it opens a tab. A task bar would say that it is a pager.
        this.#suspects.set(wid, performance.now());
        this.#stirrings++;
      } else if (ofWatchedApp && name !== "ClientMessage") {
        this.#stirrings++;
      }
    });
    this.#known = await clientWindows(display);
    this.#person = await focusedWindow(display, this.#known);
  }

  #forget(window: number): void {
    clearTimeout(this.#watched.get(window)?.timer);
    this.#watched.delete(window);
    if (this.#watched.size > 0) return;
    this.#stopListening?.();
    this.#stopListening = undefined;
    this.#suspects.clear();
  }

  async #handBackIfTaken(): Promise<void> {
    const { display } = this;
    const clients = await clientWindows(display);
    const watchedPids = [...this.#watched.values()].flatMap(({ pid }) => pid ?? []);
    // When a dialog closes, its app may ask for the window behind it to be focused.
    const closed = this.#known.filter((id) => !clients.includes(id));
    const isStirred = (id: number): boolean =>
      !this.#known.includes(id) || closed.some((gone) => display.sameClient(gone, id));
    for (const id of clients.filter(isStirred)) {
      if (watchedPids.includes((await display.pidOf(id)) ?? 0)) this.#suspects.set(id, performance.now());
    }
    for (const id of closed) this.#suspects.delete(id);
    this.#known = clients;
    const [focused, [active = 0]] = await Promise.all([
      focusedWindow(display, clients),
      display.numbers(display.root, "_NET_ACTIVE_WINDOW"),
    ]);
    const person = this.#person;
    if (focused === undefined) return;
    const automatic = performance.now() < (this.#suspects.get(focused) ?? -Infinity) + AUTOMATIC_FOCUS_MS;
    // An app that is attached to a seat focuses that seat's keyboard, which the window manager takes for the person's.
    const misled =
      focused === person && active !== focused && watchedPids.includes((active && (await display.pidOf(active))) ?? 0);
    // In the app that the person is using, it may well be a window that they opened.
    const taken = misled || (automatic && person !== undefined && !display.sameClient(person, focused));
    if (taken && person !== undefined && clients.includes(person)) {
      // If the app asks for it again, that is another event, and it is handed back again.
      requestActivation(display, person);
      if (misled) display.announceFocus(person);
      this.#handBacks++;
    } else {
      this.#person = focused;
    }
  }
}
