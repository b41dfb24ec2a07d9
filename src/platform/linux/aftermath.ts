import type { Deadline } from "../../model/deadline.js";

/** What may still follow from an action after its app has acknowledged it. Times are on the `performance` clock. */
export interface Pending {
  /** The effect cannot have happened before this. */
  notBefore: number;
  /** It has happened by `atLatest`, or when `announced` resolves. */
  atLatest: number;
  announced: Promise<void>;
}

/** Makes the reads of one window wait for the last action on it, but only for what its toolkit defers. */
export class Aftermath {
  #pending: (Pending & { happenedAt?: number }) | undefined;
  #drawn = true;

  record(pending: Pending): void {
    const entry: Pending & { happenedAt?: number } = pending;
    void pending.announced.then(() => {
      entry.happenedAt = performance.now();
    });
    this.#pending = entry;
    this.#drawn = false;
  }

  /** Returns when the effect happened, as far as is known. */
  async effect(deadline: Deadline): Promise<number> {
    const pending = this.#pending;
    if (!pending) return 0;
    const { notBefore, atLatest, announced } = pending;
    await deadline.waitUntil(notBefore);
    if (atLatest > performance.now()) await deadline.waitFor(announced, atLatest - performance.now());
    return Math.max(notBefore, Math.min(atLatest, pending.happenedAt ?? atLatest));
  }

  /** Waits until the effect should have been drawn too. False if nothing has happened since the last time. */
  async drawing(paintMs: number, deadline: Deadline): Promise<boolean> {
    if (this.#drawn) return false;
    const pending = this.#pending;
    await deadline.waitUntil((await this.effect(deadline)) + paintMs);
    this.#drawn = pending === this.#pending;
    return true;
  }
}
