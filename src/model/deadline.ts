import { DriverError } from "./errors.js";
import { never } from "./signal.js";

/**
 * The time and the abort signal of one call. Everything that waits goes through `race`, so nothing outlasts it.
 * Its timer is also the only thing that keeps Node alive while the call runs.
 */
export class Deadline {
  readonly #end: number;
  readonly #waiters = new Set<(error: DriverError) => void>();
  #failure: DriverError | undefined;

  private constructor(ms: number) {
    this.#end = performance.now() + ms;
  }

  static async run<T>(ms: number, work: (deadline: Deadline) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const deadline = new Deadline(ms);
    const expire = (): void => deadline.cancel(new DriverError("timeout", `The call did not finish in ${ms} ms.`));
    const abort = (): void =>
      deadline.cancel(new DriverError("aborted", "The call was aborted.", { cause: signal?.reason }));
    const timer = setTimeout(expire, ms);
    signal?.addEventListener("abort", abort);
    if (signal?.aborted) abort();
    try {
      deadline.check();
      return await work(deadline);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    }
  }

  get remainingMs(): number {
    return Math.max(0, this.#end - performance.now());
  }

  cancel(failure: DriverError): void {
    this.#failure ??= failure;
    for (const reject of this.#waiters) reject(this.#failure);
  }

  check(): void {
    if (this.#failure) throw this.#failure;
  }

  race<T>(promise: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#failure) reject(this.#failure);
      this.#waiters.add(reject);
      promise.then(resolve, reject).finally(() => this.#waiters.delete(reject));
    });
  }

  /** Waits for `event`, but no longer than `ms`. Says whether it came. */
  async waitFor(event: Promise<unknown>, ms: number): Promise<boolean> {
    let timer: NodeJS.Timeout | undefined;
    const lapse = new Promise<boolean>((resolve) => {
      timer = setTimeout(resolve, Math.max(1, Math.ceil(ms)), false);
    });
    try {
      return await this.race(Promise.race([event.then(() => true), lapse]));
    } finally {
      clearTimeout(timer);
    }
  }

  /** Waits until an instant on the `performance.now()` clock. Only for a delay that is named or was asked for. */
  async waitUntil(instant: number): Promise<void> {
    const ms = instant - performance.now();
    if (ms > 0) await this.waitFor(never(), ms);
  }
}
