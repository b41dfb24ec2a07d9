import type { Delivery, Input, InputRequest } from "../../../model/backend.js";
import { Deadline } from "../../../model/deadline.js";
import { DriverError, unresponsive } from "../../../model/errors.js";
import type { ScreenRect } from "../../../model/geometry.js";
import { TIMES } from "../../../model/limits.js";
import { signal } from "../../../model/signal.js";
import type { Toolkit } from "../toolkits.js";
import { type Arrangement, activate, noteArrangement, restore } from "../x11/activation.js";
import { appBarrier, windowManagerBarrier } from "../x11/barrier.js";
import type { Display } from "../x11/display.js";
import { LentFocus } from "../x11/lent-focus.js";
import type { X11Window } from "../x11/windows.js";
import { ClickSpacing } from "./click-spacing.js";
import { Gesture, type Recipient } from "./gesture.js";
import type { Seats } from "./seats.js";
import { step } from "./steps.js";

export type X11Request = InputRequest & { window: X11Window | undefined };

/** Takes the desktop into and out of the state in which a seat's input reaches a window. */
export class Dispatcher {
  readonly #focus: LentFocus;
  readonly #spacing = new ClickSpacing();

  constructor(
    private readonly display: Display,
    private readonly seats: Seats,
  ) {
    this.#focus = new LentFocus(display);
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
    const needsSeat = toolkit.needsRealFocus && window.onScreen && !window.focused;
    if (!needsSeat || (await deadline.race(this.seats.backgroundKind())) !== "own") {
      return look().finally(() => deadline.race(this.#focus.yieldToPerson(window.id)));
    }
    return this.seats.use("own", session, deadline, async (seat) => {
      const steps = Int32Array.from(step.holdFocus());
      await seat.send({ window: window.id, popups: [], point: undefined, attach: false, steps }, deadline);
      await appBarrier(this.display, window, toolkit, TIMES.effectMs, deadline);
      return look();
    });
  }

  async deliver(request: X11Request, toolkit: Toolkit, deadline: Deadline): Promise<Delivery> {
    const { display, seats } = this;
    const { session, window, input, mode } = request;
    let arrangement: Arrangement | undefined;
    let gesture: Gesture | undefined;
    let failure: DriverError | undefined;
    try {
      const [screen, kind] = await deadline.race(
        Promise.all([display.screen(), mode === "foreground" ? mode : seats.backgroundKind()]),
      );
      const recipient = this.#recipient(window, toolkit, screen, deadline);
      await this.#spacing.before(recipient.id, input, deadline);
      if (mode === "foreground") arrangement = await deadline.race(noteArrangement(display));
      if (window && arrangement) await activate(display, window.id, arrangement.managed, deadline);
      // Before the seat is taken, so that a hung app does not keep it from the others.
      if (window) await this.#engage(session, window, toolkit, deadline);
      await seats.use(kind, session, deadline, (seat) => {
        gesture = new Gesture(seat, recipient, screen, deadline);
        return this.#play(gesture, recipient, input, deadline);
      });
    } catch (cause) {
      failure = DriverError.from(cause);
    }
    const notes = await this.#giveBack(request, arrangement);
    if (!failure) return { status: "sent", notes };
    return gesture?.started
      ? { status: "unknown", error: failure, deliveredCount: gesture.delivered }
      : { status: "not_sent", error: failure };
  }

  /** The app stays attached to the seat until this returns, so that a menu grabs the seat and not the person. */
  async #play(gesture: Gesture, recipient: Recipient, input: Input, deadline: Deadline): Promise<void> {
    const { display } = this;
    const { id, toolkit, barrier } = recipient;
    const menuMs = input.kind === "click" && input.mayOpenMenu ? toolkit.menuMs : 0;
    const menuChanged = signal();
    const stopListening = display.listen(({ name, wid = 0 }) => {
      if ((name === "MapNotify" || name === "UnmapNotify") && display.sameClient(wid, id)) menuChanged.resolve();
    });
    try {
      await gesture.play(input);
      this.#spacing.after(id, input, toolkit.doubleClickMs);
      await barrier(TIMES.effectMs);
      if (menuMs > 0 && (await deadline.waitFor(menuChanged.promise, menuMs))) await barrier(TIMES.effectMs);
    } finally {
      stopListening();
    }
  }

  /** It has time of its own, as the call's may be over. Returns a note if it fails. */
  #giveBack({ window, input }: X11Request, arrangement: Arrangement | undefined): Promise<string[]> {
    const work = async (cleanup: Deadline): Promise<string[]> => {
      // A shortcut sent to the whole desktop may be meant to change the focus.
      const isShortcut = !window && (input.kind === "keys" || input.kind === "text");
      if (arrangement && !isShortcut) await restore(this.display, arrangement, cleanup);
      if (window)
        await cleanup.race(arrangement ? this.#focus.withdraw(window.id) : this.#focus.yieldToPerson(window.id));
      return [];
    };
    return Deadline.run(TIMES.cleanupMs, work).catch((error) => [
      `The focus could not be given back: ${DriverError.from(error).message}`,
    ]);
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

  async release(session: string): Promise<void> {
    this.seats.release(session);
    await this.#focus.release(session);
  }
}
