import type { Deadline } from "./deadline.js";
import { signal } from "./signal.js";

/** First come, first served, for each key separately. */
export class Turns {
  readonly #last = new Map<unknown, Promise<unknown>>();

  isBusy(keys: unknown[]): boolean {
    return keys.some((key) => this.#last.has(key));
  }

  /**
   * Joins every key's queue at once, which rules out deadlock, and waits to be first in all of them. Returns the
   * function that ends the turn.
   */
  async enter(keys: unknown[], deadline: Deadline): Promise<() => void> {
    const ahead = Promise.all(keys.map((key) => this.#last.get(key)));
    const mine = signal();
    // One that gives up while waiting must not let those behind it overtake those ahead.
    const over = Promise.all([ahead, mine.promise]).then(() => {
      for (const key of keys) if (this.#last.get(key) === over) this.#last.delete(key);
    });
    for (const key of keys) this.#last.set(key, over);
    try {
      await deadline.race(ahead);
      return mine.resolve;
    } catch (error) {
      mine.resolve();
      throw error;
    }
  }
}
