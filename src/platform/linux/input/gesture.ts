import type { Button, Direction, Input } from "../../../model/backend.js";
import type { Deadline } from "../../../model/deadline.js";
import { DriverError, hasCode, unresponsive } from "../../../model/errors.js";
import { intersection, type ScreenPoint, type ScreenRect } from "../../../model/geometry.js";
import type { Modifier } from "../../../model/keys.js";
import { TIMES } from "../../../model/limits.js";
import type { Toolkit } from "../toolkits.js";
import type { Seat } from "./seat.js";
import { type Step, step } from "./steps.js";
import { pressChord, type Typist, typeText } from "./typing.js";

/** Where input goes: a window, or for input to the whole desktop, the root. */
export interface Recipient {
  id: number;
  /** The X window, which the seat's coordinates are relative to. */
  surface: ScreenRect;
  bounds: ScreenRect;
  popups: { id: number }[];
  toolkit: Toolkit;
  /** Waits until the app has handled what was sent. False if it is still busy after `ms`. */
  barrier(ms: number): Promise<boolean>;
}

const BUTTONS: Record<Button, number> = { left: 1, middle: 2, right: 3 };
const WHEEL: Record<Direction, number> = { up: 4, down: 5, left: 6, right: 7 };
/** Each notch is a guarded press, and a burst has room for few of those. */
const NOTCHES_PER_BURST = 50;
/** X timestamps count milliseconds, and Chromium takes two presses with the same one for a single press. */
const CLICK_GAP_MS = 2;
/** The end of another client's grab is not announced, so a busy pointer is looked at this often. */
const BUSY_LOOK_MS = 15;
/** Keys need the pointer over the window. Just inside its corner there is little for it to hover over. */
const KEY_POINT_INSET = 12;

/** Plays one input on a seat, as a series of bursts. */
export class Gesture {
  /** Whether anything may have reached the app, and how many characters are known to have been sent. */
  started = false;
  delivered = 0;

  constructor(
    private readonly seat: Seat,
    private readonly to: Recipient,
    private readonly screen: ScreenRect,
    private readonly deadline: Deadline,
  ) {}

  async play(input: Input): Promise<void> {
    switch (input.kind) {
      case "click":
        return this.#click(input);
      case "wheel":
        return this.#wheel(input);
      case "drag":
        return this.#drag(input);
      default:
        return this.#keys(input);
    }
  }

  #relative({ x, y }: ScreenPoint): { x: number; y: number } {
    return { x: x - this.to.surface.x, y: y - this.to.surface.y };
  }

  async #send(at: ScreenPoint | undefined, steps: Step[], { attach = true, shelter = false } = {}): Promise<void> {
    const { id, popups } = this.to;
    const burst = {
      window: id,
      popups: popups.map((popup) => popup.id),
      point: at && this.#relative(at),
      attach,
      shelter,
    };
    const giveUpAt = performance.now() + TIMES.answerMs;
    for (;;) {
      this.deadline.check();
      try {
        await this.seat.send({ ...burst, steps: Int32Array.from(steps.flat()) }, this.deadline);
        this.started = true;
        return;
      } catch (error) {
        // Any other failure comes from a check that the seat makes before it sends.
        this.started ||= hasCode(error, "timeout", "aborted", "driver_closed", "display_unavailable");
        if (!hasCode(error, "input_busy") || performance.now() > giveUpAt) throw error;
      }
      await this.deadline.waitUntil(performance.now() + BUSY_LOOK_MS);
    }
  }

  #clicks(button: number, count: number): Step[] {
    return Array.from({ length: count }, () => [step.button(button, true), step.button(button, false)]).flat();
  }

  async #holding(modifiers: Modifier[]): Promise<{ down: Step[]; up: Step[] }> {
    if (modifiers.length === 0) return { down: [], up: [] };
    const keyboard = await this.seat.keyboard(false, this.deadline);
    return this.seat.kind === "borrowed"
      ? { down: [keyboard.locking(modifiers)], up: [] }
      : keyboard.holding(modifiers);
  }

  async #click({ at, button, count, modifiers }: Input & { kind: "click" }): Promise<void> {
    const { down, up } = await this.#holding(modifiers);
    for (let left = count; left > 0; left--) {
      await this.#send(at, [...down, ...this.#clicks(BUTTONS[button], 1), ...up], {
        shelter: this.to.toolkit.menusGrabPointer,
      });
      if (left > 1) await this.deadline.waitUntil(performance.now() + CLICK_GAP_MS);
    }
  }

  async #wheel({ at, direction, amount, page }: Input & { kind: "wheel" }): Promise<void> {
    const length = page?.[direction === "up" || direction === "down" ? "height" : "width"];
    // Rounded down, so that paging through a document skips nothing.
    const each = length ? Math.max(1, Math.floor(length / this.to.toolkit.notchPixels(length))) : 1;
    for (let left = amount * each; left > 0; left -= NOTCHES_PER_BURST) {
      await this.#send(at, this.#clicks(WHEEL[direction], Math.min(left, NOTCHES_PER_BURST)));
    }
  }

  async #drag({ path, button, modifiers, durationMs }: Input & { kind: "drag" }): Promise<void> {
    const [from, ...rest] = path;
    const { down, up } = await this.#holding(modifiers);
    const press = [...down, step.button(BUTTONS[button], true)];
    const release = [step.button(BUTTONS[button], false), ...up];
    if (this.seat.kind === "borrowed" || (this.seat.kind === "foreground" && !durationMs)) {
      // In one write, so that a kill cannot leave the person's own button down.
      const moves = rest.map((point) => this.#relative(point)).map(({ x, y }) => step.move(x, y));
      return this.#send(from, [...press, ...moves, ...release]);
    }
    const start = performance.now();
    await this.#send(from, press);
    // Apps drop all but the last of the moves that they find waiting, and drag-and-drop needs to see several.
    for (const [index, point] of rest.entries()) {
      await this.to.barrier(TIMES.effectMs);
      await this.deadline.waitUntil(start + ((durationMs ?? 0) * (index + 1)) / rest.length);
      await this.#send(point, []);
    }
    await this.to.barrier(TIMES.effectMs);
    await this.deadline.waitUntil(performance.now() + this.to.toolkit.paintMs);
    await this.#send(rest.at(-1), release);
  }

  #keyPoint(): ScreenPoint {
    const area = intersection(this.to.bounds, this.screen);
    if (!area)
      throw new DriverError("point_outside_window", "The window is wholly off the screen, where keys cannot reach it.");
    const inset = (length: number): number => Math.min(KEY_POINT_INSET, length >> 1);
    return { x: area.x + inset(area.width), y: area.y + area.height - 1 - inset(area.height) };
  }

  async #keys(input: Input & { kind: "keys" | "text" }): Promise<void> {
    const { toolkit } = this.to;
    const { kind } = this.seat;
    const post = {
      own: toolkit.postKeys === "always",
      borrowed: toolkit.postKeys !== "never",
      foreground: toolkit.hearsOneKeyboard,
    }[kind];
    const at = kind === "own" && !post ? this.#keyPoint() : undefined;
    const layout = await this.seat.keyboard(post, this.deadline);
    let unread = false;
    let attached = false;
    const catchUp = async (): Promise<void> => {
      if (unread && !(await this.to.barrier(this.deadline.remainingMs))) throw unresponsive();
      unread = false;
    };
    const typist: Typist = {
      send: async (steps, count, usesBorrowedKeys) => {
        await catchUp();
        // An attached app would look for the borrowed keys in the seat's keymap, and they are in the person's.
        await this.#send(at, steps, {
          attach: !usesBorrowedKeys,
          shelter: toolkit.menusGrabPointer && input.kind === "keys",
        });
        attached = !usesBorrowedKeys;
        this.delivered += count;
        unread = true;
        // They must stay bound until the app has read them.
        if (usesBorrowedKeys) await catchUp();
      },
      borrow: async (keysyms) => {
        await catchUp();
        // The server tells an attached app nothing of changes to the person's keymap.
        if (attached) await this.#send(undefined, [], { attach: false });
        attached = false;
        return layout.with(await this.seat.borrow(keysyms, this.deadline));
      },
    };
    if (input.kind === "keys") return pressChord(input.chord, layout, typist);
    await typeText(input.text, layout, toolkit.hexEntry && input.intoField, typist);
    await catchUp();
  }
}
