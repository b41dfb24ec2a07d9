import type { Delivery, Input, InputRequest } from "../../../model/backend.js";
import { Deadline } from "../../../model/deadline.js";
import { DriverError, hasCode, unresponsive } from "../../../model/errors.js";
import type { ScreenPoint, ScreenRect } from "../../../model/geometry.js";
import { TIMES } from "../../../model/limits.js";
import { signal } from "../../../model/signal.js";
import { Turns } from "../../../model/turns.js";
import type { Toolkit } from "../toolkits.js";
import { type Arrangement, activate, noteArrangement, restore } from "../x11/activation.js";
import { appBarrier, windowManagerBarrier } from "../x11/barrier.js";
import type { Display } from "../x11/display.js";
import { LentFocus } from "../x11/lent-focus.js";
import type { X11Window } from "../x11/windows.js";
import { Gesture, type Recipient } from "./gesture.js";
import { Seat } from "./seat.js";
import { step } from "./steps.js";

const FOREGROUND = Symbol("the person's own devices");
/** Clicks further apart than this are never taken for a double click. */
const DOUBLE_CLICK_PIXELS = 10;

/** Owns the seats, and takes the desktop into and out of the state in which one can be used. */
export class Dispatcher {
  readonly #seats = new Map<string | typeof FOREGROUND, Seat>();
  readonly #turns = new Turns();
  readonly #focus: LentFocus;
  #lastClicks: { window: number; button: string; at: ScreenPoint; until: number }[] = [];

  constructor(private readonly display: Display) {
    this.#focus = new LentFocus(display);
  }

  seat(owner: string | typeof FOREGROUND = FOREGROUND): Seat {
    const seat = this.#seats.get(owner) ?? new Seat(this.display.address, owner === FOREGROUND);
    this.#seats.set(owner, seat);
    return seat;
  }

  /** Makes the window believe that it has the focus, and proves that its app is alive. */
  async #engage(session: string, window: X11Window, toolkit: Toolkit, deadline: Deadline): Promise<void> {
    this.#focus.lend(session, window.id);
    if (!(await appBarrier(this.display, window, toolkit, TIMES.answerMs, deadline))) throw unresponsive();
  }

  /** Runs `look` while the window believes that it has the focus, which is when it says where in it the focus is. */
  async whileFocused<T>(
    session: string,
    window: X11Window,
    toolkit: Toolkit,
    deadline: Deadline,
    look: () => Promise<T>,
  ): Promise<T> {
    await this.#engage(session, window, toolkit, deadline);
    if (!toolkit.needsRealFocus || !window.onScreen) {
      return look().finally(() => deadline.race(this.#focus.yieldToPerson(window.id)));
    }
    const endTurn = await this.#turns.enter([session], deadline);
    const seat = this.seat(session);
    try {
      const steps = Int32Array.from(step.holdFocus());
      await seat.send({ window: window.id, popups: [], point: undefined, attach: false, steps }, deadline);
      await appBarrier(this.display, window, toolkit, TIMES.effectMs, deadline);
      return await look();
    } finally {
      await deadline.race(seat.leave()).finally(endTurn);
    }
  }

  async deliver(
    request: InputRequest & { window: X11Window | undefined },
    toolkit: Toolkit,
    deadline: Deadline,
  ): Promise<Delivery> {
    const { display } = this;
    const { session, window, input } = request;
    const foreground = request.mode === "foreground";
    const owner = foreground ? FOREGROUND : session;
    let arrangement: Arrangement | undefined;
    let endTurn = (): void => {};
    let gesture: Gesture | undefined;
    let delivery: Delivery = { status: "sent", notes: [] };
    try {
      const screen = await deadline.race(display.screen());
      const recipient = this.#recipient(window, toolkit, screen, deadline);
      await this.#awaitEndOfDoubleClick(recipient, input, deadline);
      if (foreground) arrangement = await deadline.race(noteArrangement(display));
      if (window && arrangement) await activate(display, window.id, arrangement.managed, deadline);
      if (window) await this.#engage(session, window, toolkit, deadline);
      // Only now, so that a hung app does not keep the seat from the others.
      endTurn = await this.#turns.enter([owner], deadline);
      gesture = new Gesture(this.seat(owner), recipient, foreground, screen, deadline);
      await this.#play(gesture, recipient, input, deadline);
    } catch (cause) {
      const error = DriverError.from(cause);
      delivery = gesture?.started
        ? { status: "unknown", error, deliveredCount: gesture.delivered }
        : { status: "not_sent", error };
    }

    const failure = await Deadline.run(TIMES.cleanupMs, async (cleanup) => {
      if (gesture) await cleanup.race(this.seat(owner).leave());
      // A shortcut sent to the whole desktop may be meant to change the focus.
      if (arrangement && (window || "at" in input || "path" in input)) await restore(display, arrangement, cleanup);
      if (window)
        await cleanup.race(foreground ? this.#focus.withdraw(window.id) : this.#focus.yieldToPerson(window.id));
    }).catch(DriverError.from);
    // The seat's devices or its connection have gone. The next action gets a new one.
    if (hasCode(failure, "display_unavailable")) this.#dropSeat(owner);
    endTurn();
    if (failure && delivery.status === "sent")
      delivery.notes.push(`Tidying up after the input failed: ${failure.message}`);
    return delivery;
  }

  /** The app stays attached to the seat until this returns, so that a menu grabs the seat and not the person. */
  async #play(gesture: Gesture, recipient: Recipient, input: Input, deadline: Deadline): Promise<void> {
    const { display } = this;
    const menuMs = input.kind === "click" && input.mayOpenMenu ? recipient.toolkit.menuMs : 0;
    const menuChanged = signal();
    const stopListening = display.listen(({ name, wid = 0 }) => {
      if ((name === "MapNotify" || name === "UnmapNotify") && display.sameClient(wid, recipient.id))
        menuChanged.resolve();
    });
    try {
      await gesture.play(input);
      this.#noteClick(recipient, input);
      await recipient.barrier(TIMES.effectMs);
      if (menuMs > 0 && (await deadline.waitFor(menuChanged.promise, menuMs))) await recipient.barrier(TIMES.effectMs);
    } finally {
      stopListening();
    }
  }

  #recipient(window: X11Window | undefined, toolkit: Toolkit, screen: ScreenRect, deadline: Deadline): Recipient {
    const { display } = this;
    if (window) return { ...window, toolkit, barrier: (ms) => appBarrier(display, window, toolkit, ms, deadline) };
    const barrier = async (): Promise<boolean> => {
      await Promise.all([
        windowManagerBarrier(display, TIMES.effectMs, deadline),
        deadline.waitUntil(performance.now() + toolkit.blindMs),
      ]);
      return true;
    };
    return { id: display.root, surface: screen, bounds: screen, popups: [], toolkit, barrier };
  }

  /** Calls come faster than a hand does, and an app cannot be told that two clicks are not a double click. */
  async #awaitEndOfDoubleClick({ id }: Recipient, input: Input, deadline: Deadline): Promise<void> {
    const at = input.kind === "drag" ? input.path[0] : input.kind === "click" && input.separate ? input.at : undefined;
    const last = this.#lastClicks.find(({ window }) => window === id);
    if (!at || !last || !("button" in input) || last.button !== input.button) return;
    if (Math.hypot(last.at.x - at.x, last.at.y - at.y) <= DOUBLE_CLICK_PIXELS) await deadline.waitUntil(last.until);
  }

  #noteClick({ id, toolkit }: Recipient, input: Input): void {
    const at = input.kind === "drag" ? input.path[0] : input.kind === "click" ? input.at : undefined;
    if (!at || !("button" in input)) return;
    const now = performance.now();
    this.#lastClicks = this.#lastClicks.filter(({ window, until }) => window !== id && until > now);
    this.#lastClicks.push({ window: id, button: input.button, at, until: now + toolkit.doubleClickMs + 1 });
  }

  #dropSeat(owner: string | typeof FOREGROUND): void {
    this.#seats.get(owner)?.close();
    this.#seats.delete(owner);
  }

  /** The seat goes back to the pool. It was parked at the end of its last action. */
  async release(session: string): Promise<void> {
    this.#dropSeat(session);
    await this.#focus.release(session);
  }

  close(): void {
    for (const owner of this.#seats.keys()) this.#dropSeat(owner);
  }
}
