import type {
  Backend,
  BackendOptions,
  Check,
  Delivery,
  ElementAction,
  TreeOptions,
  WindowFacts,
} from "../../model/backend.js";
import { Deadline } from "../../model/deadline.js";
import type { Element, ElementDetail, Tree } from "../../model/elements.js";
import { DriverError, hasCode } from "../../model/errors.js";
import { intersection, type ScreenPoint, type ScreenRect, type Size } from "../../model/geometry.js";
import { TIMES } from "../../model/limits.js";
import { remember } from "../../model/remember.js";
import { never } from "../../model/signal.js";
import { Aftermath } from "./aftermath.js";
import { perform } from "./atspi/actions.js";
import { type Binding, bind } from "./atspi/binding.js";
import { AccessibilityBus } from "./atspi/bus.js";
import { handleOf } from "./atspi/elements.js";
import { Reader } from "./atspi/reader.js";
import type { X11Request } from "./input/dispatcher.js";
import { probe } from "./probe.js";
import { Reconnecting } from "./reconnecting.js";
import { type Toolkit, toolkitOfProcess } from "./toolkits.js";
import { appBarrier } from "./x11/barrier.js";
import { listWindows, windowAt, type X11Window } from "./x11/windows.js";
import { X11Desktop } from "./x11-desktop.js";

/** What is remembered of a window between calls. */
interface Known {
  toolkit: Promise<Toolkit>;
  binding?: Binding;
  aftermath: Aftermath;
}

const MOST_WINDOWS_KNOWN = 256;

/** Linux on X11: AT-SPI for trees and element actions, XI2 seats for pointer and keys. */
export class LinuxBackend implements Backend {
  readonly #desktop: Reconnecting<X11Desktop>;
  readonly #bus: Reconnecting<AccessibilityBus>;
  readonly #known = new Map<string, Known>();

  constructor(private readonly options: BackendOptions) {
    const { env } = options;
    this.#desktop = new Reconnecting(() => X11Desktop.open(options));
    this.#bus = new Reconnecting(() =>
      Deadline.run(TIMES.callMs, async (deadline) => {
        const { display } = await this.#desktop.get(deadline);
        return AccessibilityBus.open(env, await deadline.race(display.text(display.root, "AT_SPI_BUS")), deadline);
      }),
    );
  }

  /** Connects ahead of the first call, so that it does not pay for that. It is the one to report any failure. */
  async warmUp(): Promise<void> {
    await Deadline.run(TIMES.effectMs, (deadline) => this.#bus.get(deadline)).catch(() => {});
  }

  probe(deadline: Deadline): Promise<Check[]> {
    return probe(
      this.options.env,
      () => this.#desktop.get(deadline),
      () => this.#bus.get(deadline),
      deadline,
    );
  }

  async screen(deadline: Deadline): Promise<ScreenRect> {
    return deadline.race((await this.#desktop.get(deadline)).display.screen());
  }

  async windows(of: { pid?: number; windowId?: number }, deadline: Deadline): Promise<X11Window[]> {
    return deadline.race(listWindows((await this.#desktop.get(deadline)).display, of));
  }

  async windowAt(point: ScreenPoint, deadline: Deadline): Promise<X11Window | undefined> {
    return deadline.race(windowAt((await this.#desktop.get(deadline)).display, point));
  }

  async facts(window: X11Window, deadline: Deadline): Promise<WindowFacts> {
    const { seats } = await this.#desktop.get(deadline);
    const [kind, { postKeys }] = await deadline.race(
      Promise.all([seats.backgroundKind(), this.#recall(window).toolkit]),
    );
    return {
      locked: false,
      backgroundPointer: kind,
      backgroundKeys: kind === "own" || postKeys !== "never",
      foregroundInput: true,
      inputWhileHidden: false,
      quirks: [],
    };
  }

  #recall({ id, pid }: X11Window): Known {
    const key = `${pid}:${id}`;
    const known = this.#known.get(key) ?? { toolkit: toolkitOfProcess(pid), aftermath: new Aftermath() };
    remember(this.#known, key, known, MOST_WINDOWS_KNOWN);
    return known;
  }

  async #binding(window: X11Window, deadline: Deadline): Promise<Binding> {
    const known = this.#recall(window);
    const bus = await this.#bus.get(deadline);
    if (known.binding?.app.bus !== bus) known.binding = await bind(bus, window, known.toolkit, deadline);
    return known.binding;
  }

  /** Waits for what the last action may still be doing, and sees to it that the app is awake. */
  async #ready(window: X11Window, deadline: Deadline): Promise<void> {
    const { aftermath, toolkit } = this.#recall(window);
    if ((await toolkit).sleepsWhenCovered) await (await this.#desktop.get(deadline)).camera.uncover(window, deadline);
    await aftermath.effect(deadline);
  }

  async #reading<T>(window: X11Window, deadline: Deadline, read: (reader: Reader) => Promise<T>): Promise<T> {
    const known = this.#recall(window);
    const wasBound = known.binding !== undefined;
    try {
      const [binding] = await Promise.all([this.#binding(window, deadline), this.#ready(window, deadline)]);
      return await read(new Reader(binding, window, deadline));
    } catch (error) {
      // The app may have left the bus and come back, or reused the window's id.
      if (!hasCode(error, "accessibility_unavailable")) throw error;
      known.binding = undefined;
      if (wasBound) return this.#reading(window, deadline, read);
      throw error;
    }
  }

  tree(window: X11Window, options: TreeOptions, deadline: Deadline): Promise<Tree> {
    return this.#reading(window, deadline, (reader) => reader.tree(options));
  }

  read(window: X11Window, element: Element, deadline: Deadline): Promise<ElementDetail | undefined> {
    return this.#reading(window, deadline, (reader) => reader.read(handleOf(element)));
  }

  async focused(session: string, window: X11Window, deadline: Deadline): Promise<ElementDetail | undefined> {
    const { dispatcher } = await this.#desktop.get(deadline);
    const { toolkit } = this.#recall(window);
    const look = (): Promise<ElementDetail | undefined> =>
      this.#reading(window, deadline, (reader) => reader.focused());
    try {
      await Promise.all([this.#ready(window, deadline), this.#binding(window, deadline)]);
      return await dispatcher.whileFocused(session, window, await toolkit, deadline, look);
    } catch (error) {
      if (hasCode(error, "accessibility_unavailable")) return undefined;
      throw error;
    }
  }

  async locate(window: X11Window, element: Element, deadline: Deadline): Promise<ScreenRect> {
    const [visible, screen] = await Promise.all([
      this.#reading(window, deadline, (reader) => reader.frames.locate(element)),
      this.screen(deadline),
    ]);
    const reachable = intersection(visible, screen);
    if (reachable) return reachable;
    throw new DriverError("element_not_visible", "The element is off the screen. Move its window.");
  }

  nextChange(window: X11Window): Promise<void> {
    return this.#recall(window).binding?.app.events.next() ?? never();
  }

  /** Runs an action under the focus guard, and records what its toolkit may still be doing afterwards. */
  async #acting(
    window: X11Window,
    delayMs: number,
    deadline: Deadline,
    send: () => Promise<Delivery>,
  ): Promise<Delivery> {
    const desktop = await this.#desktop.get(deadline);
    const { binding, aftermath, toolkit } = this.#recall(window);
    const { remoteEffectMs, sleepsWhenCovered } = await toolkit;
    if (sleepsWhenCovered) await desktop.camera.uncover(window, deadline);
    const [endWatch] = await deadline.race(
      Promise.all([desktop.guard.watch(window), binding?.app.bus.subscribe(binding.app.name)]),
    );
    const announced = binding?.app.events.nextOfContent() ?? never();
    const delivery = await send();
    const now = performance.now();
    if (delivery.status !== "not_sent")
      aftermath.record({ notBefore: now + delayMs, atLatest: now + remoteEffectMs, announced });
    // The input has left, and a deadline that passes now does not change that.
    const notes = await endWatch(deadline).catch(() => []);
    return delivery.status === "sent" ? { ...delivery, notes: [...delivery.notes, ...notes] } : delivery;
  }

  async act(window: X11Window, element: ElementDetail, action: ElementAction, deadline: Deadline): Promise<Delivery> {
    const [{ app }, { display }] = await Promise.all([this.#binding(window, deadline), this.#desktop.get(deadline)]);
    return this.#acting(window, 0, deadline, async () => {
      const delivery = await perform(app, element, action, deadline);
      if (delivery.status !== "sent" || action.kind !== "press") return delivery;
      try {
        // A second press during the animation would be lost, so this one is not over until it has fired.
        if (element.facts.pressIsSlow) await deadline.waitUntil(performance.now() + app.toolkit.pressMs);
        await appBarrier(display, window, app.toolkit, TIMES.effectMs, deadline);
        return delivery;
      } catch (error) {
        return { status: "unknown", error: DriverError.from(error) };
      }
    });
  }

  async input(request: X11Request, deadline: Deadline): Promise<Delivery> {
    const { dispatcher, guard } = await this.#desktop.get(deadline);
    const { window, input, mode } = request;
    if (!window) return dispatcher.deliver(request, await toolkitOfProcess(undefined), deadline);
    const toolkit = await this.#recall(window).toolkit;
    const delayMs = input.kind === "wheel" ? toolkit.scrollMs : 0;
    return this.#acting(window, delayMs, deadline, () => {
      // The focus is about to move because the caller asked for it.
      if (mode === "foreground") guard.close();
      return dispatcher.deliver(request, toolkit, deadline);
    });
  }

  async capture(subject: X11Window | ScreenRect, size: Size, deadline: Deadline): Promise<Buffer> {
    const { camera, display } = await this.#desktop.get(deadline);
    if (!("id" in subject)) {
      const drawing = async ({ aftermath, toolkit }: Known): Promise<boolean> =>
        aftermath.drawing((await toolkit).paintMs, deadline);
      await Promise.all([...this.#known.values()].map(drawing));
      return camera.screen(subject, size, deadline);
    }
    const known = this.#recall(subject);
    const toolkit = await known.toolkit;
    if (await known.aftermath.drawing(toolkit.paintMs, deadline)) {
      await appBarrier(display, subject, toolkit, TIMES.effectMs, deadline);
    }
    return camera.window(subject, toolkit, size, deadline);
  }

  /** Removes the seats that no process owns from the X server. Some apps and window managers crash when that happens. */
  async removeIdleSeats(deadline: Deadline): Promise<number> {
    const { seats } = await this.#desktop.get(deadline);
    return seats.use("foreground", "", deadline, (seat) => seat.removeIdleSeats(deadline));
  }

  async release(session: string): Promise<void> {
    await this.#desktop.current?.dispatcher.release(session);
  }

  async close(): Promise<void> {
    this.#bus.close();
    this.#desktop.close();
  }
}
