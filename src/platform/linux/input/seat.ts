import type { Deadline } from "../../../model/deadline.js";
import { TIMES } from "../../../model/limits.js";
import { type Burst, type DisplayAddress, type NativeSeat, native, rethrowNative, type SeatKind } from "../native.js";
import { decodePositions, Keyboard, type Position } from "./keyboard.js";

/** A pointer and keyboard to send input with. */
export class Seat {
  readonly #native: NativeSeat;
  #positions: Position[] = [];
  readonly #keyboards = new Map<string, Keyboard>();

  constructor(
    address: DisplayAddress,
    readonly kind: SeatKind,
  ) {
    this.#native = native().openSeat({ ...address, kind });
  }

  #timed<T>(deadline: Deadline, call: (options: { timeoutMs: number }) => Promise<T>): Promise<T> {
    deadline.check();
    return deadline.race(call({ timeoutMs: deadline.remainingMs }).catch(rethrowNative));
  }

  /** The person's layout as it is now. */
  async keyboard(post: boolean, deadline: Deadline): Promise<Keyboard> {
    const { group } = await this.#timed(deadline, async (options) => {
      const layout = await this.#native.layout(options);
      if (layout.positions) {
        this.#positions = decodePositions(layout.positions);
        this.#keyboards.clear();
      }
      return layout;
    });
    const keyboard = this.#keyboards.get(`${group} ${post}`) ?? new Keyboard(this.#positions, group, post);
    this.#keyboards.set(`${group} ${post}`, keyboard);
    return keyboard;
  }

  async borrow(keysyms: number[], deadline: Deadline): Promise<Position[]> {
    return decodePositions(await this.#timed(deadline, (options) => this.#native.borrow({ keysyms, ...options })));
  }

  send(burst: Burst, deadline: Deadline): Promise<void> {
    return this.#timed(deadline, (options) => this.#native.send({ ...burst, ...options }));
  }

  /** It runs however late its turn comes, so that nothing stays held. */
  leave(): Promise<void> {
    return this.#native.leave({ timeoutMs: TIMES.sessionIdleMs }).catch(rethrowNative);
  }

  removeIdleSeats(deadline: Deadline): Promise<number> {
    return this.#timed(deadline, (options) => this.#native.removeIdleSeats(options));
  }

  close(): void {
    this.#native.close();
  }
}
