import { type Signal, signal } from "../../../model/signal.js";
import type { DbusSignal } from "../native.js";

const POINTER_AND_FOCUS_STATES = ["focused", "active", "armed", "pressed"];
const MOST_SHOWN_KEPT = 16;

/** What one app has announced. An event is only ever a cue to read again, never taken as the state itself. */
export class AppEvents {
  /** The paths of the objects that last appeared or disappeared. Qt's context menus are in no tree, only here. */
  shown: string[] = [];
  #any: Signal = signal();
  #content: Signal = signal();

  next(): Promise<void> {
    return this.#any.promise;
  }

  /** The next event that is more than the pointer or the focus moving. */
  nextOfContent(): Promise<void> {
    return this.#content.promise;
  }

  hear({ path, member, detail }: DbusSignal): void {
    const state = member === "StateChanged" ? detail : "";
    if (state === "showing")
      this.shown = [...this.shown.filter((other) => other !== path), path].slice(-MOST_SHOWN_KEPT);
    this.#any.resolve();
    this.#any = signal();
    if (POINTER_AND_FOCUS_STATES.includes(state)) return;
    this.#content.resolve();
    this.#content = signal();
  }
}
