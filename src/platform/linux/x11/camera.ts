import type { Deadline } from "../../../model/deadline.js";
import { hasCode, unresponsive } from "../../../model/errors.js";
import type { ScreenRect, Size } from "../../../model/geometry.js";
import { TIMES } from "../../../model/limits.js";
import { type Frame, PngEncoder } from "../../png.js";
import { type NativeCamera, native, rethrowNative, type Shot } from "../native.js";
import type { Toolkit } from "../toolkits.js";
import { appBarrier } from "./barrier.js";
import type { Display } from "./display.js";
import type { X11Window } from "./windows.js";

/** Takes PNGs of the screen, and of windows wherever they are in the stack. */
export class Camera {
  readonly #native: NativeCamera;
  readonly #encoder = new PngEncoder();

  constructor(private readonly display: Display) {
    this.#native = native().openCamera(display.address);
  }

  screen(area: ScreenRect, size: Size, deadline: Deadline): Promise<Buffer> {
    return this.#shoot({ window: this.display.root, area, popups: [] }, size, deadline);
  }

  async window(window: X11Window, toolkit: Toolkit, size: Size, deadline: Deadline): Promise<Buffer> {
    const { id, bounds, surface } = window;
    const popups = window.popups.map((popup) => popup.id);
    const [drawn] = await Promise.all([
      this.#prepare(id, TIMES.effectMs, deadline),
      // A menu that has closed since it was listed is simply not in the picture.
      ...popups.map((popup) => this.#prepare(popup, toolkit.paintMs, deadline).catch(() => false)),
    ]);
    // An app need not draw over its background, but one that is hung has drawn nothing where it was covered.
    if (!drawn && !(await appBarrier(this.display, window, toolkit, TIMES.answerMs, deadline))) throw unresponsive();
    const area = { ...bounds, x: bounds.x - surface.x, y: bounds.y - surface.y };
    return this.#shoot({ window: id, area, popups }, size, deadline);
  }

  /** From now on the window counts as uncovered, whatever is over it. */
  async uncover({ id, onScreen }: X11Window, deadline: Deadline): Promise<void> {
    try {
      if (onScreen) await this.#prepare(id, TIMES.effectMs, deadline);
    } catch (error) {
      if (!hasCode(error, "px_capture_unavailable")) throw error;
    }
  }

  #prepare(window: number, waitMs: number, deadline: Deadline): Promise<boolean> {
    return deadline.race(
      this.#native.prepare({ window, waitMs, timeoutMs: deadline.remainingMs }).catch(rethrowNative),
    );
  }

  #shoot(shot: Pick<Shot, "window" | "area" | "popups">, size: Size, deadline: Deadline): Promise<Buffer> {
    const fill = (frame: Frame): Promise<void> =>
      this.#native.shoot({ ...shot, frame, timeoutMs: deadline.remainingMs }).catch(rethrowNative);
    return deadline.race(this.#encoder.encode(size, fill));
  }

  close(): void {
    this.#native.close();
  }
}
