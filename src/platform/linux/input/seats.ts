import type { SeatSetting } from "../../../model/backend.js";
import { Deadline } from "../../../model/deadline.js";
import { DriverError, hasCode } from "../../../model/errors.js";
import { TIMES } from "../../../model/limits.js";
import { Turns } from "../../../model/turns.js";
import type { SeatKind } from "../native.js";
import { toolkitOfProcess } from "../toolkits.js";
import type { Display } from "../x11/display.js";
import { Seat } from "./seat.js";

const SLAVE_KEYBOARD = 4;
const VIRTUAL_KEYBOARD = /XTEST keyboard$|^Xvfb keyboard$/;

export interface Devices {
  /** How many seats the pool on this server has. */
  seats: number;
  /** Whether there is a keyboard that a person could be typing on. */
  realKeyboard: boolean;
}

export async function surveyDevices(display: Display): Promise<Devices> {
  const devices = await display.inputDevices();
  return {
    seats: devices.filter(({ name }) => /^secondseat-\d+ pointer$/.test(name)).length,
    realKeyboard: devices.some(({ use, name }) => use === SLAVE_KEYBOARD && !VIRTUAL_KEYBOARD.test(name)),
  };
}

/** The seats of one driver: which kind a session gets, and one user at a time for each. */
export class Seats {
  readonly #open = new Map<string, Seat>();
  readonly #turns = new Turns();
  #lastFocus: { pid: number | undefined; verdict: Promise<boolean> } | undefined;

  constructor(
    private readonly display: Display,
    private readonly setting: SeatSetting,
  ) {}

  /**
   * Chromium and Electron take keys from the newest master keyboard alone, so for as long as any seat exists a person
   * cannot type in them, and removing one can crash other apps. So the first is made only where that costs nobody
   * anything; elsewhere the person's pointer is borrowed and keys are posted.
   */
  async backgroundKind(): Promise<"own" | "borrowed"> {
    const { display, setting } = this;
    if (setting !== "auto") return setting === "xtest" ? "own" : "borrowed";
    if ([...this.#open.values()].some(({ kind }) => kind === "own")) return "own";
    const [{ seats, realKeyboard }, { focus }] = await Promise.all([surveyDevices(display), display.inputFocus()]);
    if (seats > 0) return "own";
    return realKeyboard || (await this.#hearsOneKeyboard(focus)) ? "borrowed" : "own";
  }

  async #hearsOneKeyboard(window: number): Promise<boolean> {
    // The values below 2 are "nowhere" and "wherever the pointer is".
    const pid = window < 2 ? undefined : await this.display.pidOf(window);
    if (!this.#lastFocus || this.#lastFocus.pid !== pid) {
      this.#lastFocus = { pid, verdict: toolkitOfProcess(pid).then(({ hearsOneKeyboard }) => hearsOneKeyboard) };
    }
    return this.#lastFocus.verdict;
  }

  /** Runs `work` with the seat, and then lets go of whatever it holds, even after the deadline. */
  async use<T>(kind: SeatKind, session: string, deadline: Deadline, work: (seat: Seat) => Promise<T>): Promise<T> {
    const key = kind === "foreground" ? kind : `${session} ${kind}`;
    const endTurn = await this.#turns.enter([key], deadline);
    try {
      const seat = this.#open.get(key) ?? new Seat(this.display.address, kind);
      this.#open.set(key, seat);
      try {
        return await work(seat);
      } finally {
        const failure = await Deadline.run(TIMES.cleanupMs, (cleanup) => cleanup.race(seat.leave())).catch(
          DriverError.from,
        );
        // Its devices or its connection have gone, or it never had any. The next action gets a new one.
        if (failure && !hasCode(failure, "timeout")) this.#close(key);
      }
    } finally {
      endTurn();
    }
  }

  #close(key: string): void {
    this.#open.get(key)?.close();
    this.#open.delete(key);
  }

  /** A seat of the session's own goes back to the pool. It was parked at the end of its last action. */
  release(session: string): void {
    for (const key of this.#open.keys()) if (key.startsWith(`${session} `)) this.#close(key);
  }

  close(): void {
    for (const key of this.#open.keys()) this.#close(key);
  }
}
