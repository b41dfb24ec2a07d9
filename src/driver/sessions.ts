import type { Backend } from "../model/backend.js";
import { Deadline } from "../model/deadline.js";
import { DriverError } from "../model/errors.js";
import { LIMITS, TIMES } from "../model/limits.js";
import { remember } from "../model/remember.js";
import { quote } from "../model/text.js";
import { Session } from "./session.js";

/** The session of calls that name none. */
export const IMPLICIT_SESSION = "default";
const ENDED_LABELS_KEPT = 1_000;

interface Live {
  session: Session;
  idleTimer: NodeJS.Timeout;
  calls: Set<Promise<unknown>>;
}

/** Sessions by label. One starts on first use, and starts afresh after it has expired. */
export class Sessions {
  readonly #live = new Map<string, Live>();
  readonly #ended = new Map<string, true>();

  constructor(private readonly backend: Backend) {}

  #open(label: string): Live {
    const existing = this.#live.get(label);
    if (existing) return existing;
    if (this.#ended.has(label)) {
      throw new DriverError("session_ended", `Session ${quote(label)} was ended. Call start_session to use it again.`, {
        escalation: { target: "session", reason: "route_unavailable" },
      });
    }
    if (this.#live.size >= LIMITS.sessions) {
      throw new DriverError("limit_exceeded", `There are already ${LIMITS.sessions} sessions. End one first.`);
    }
    const expire = (): void => void (live.calls.size > 0 ? live.idleTimer.refresh() : this.#retire(label));
    const live: Live = {
      session: new Session(),
      idleTimer: setTimeout(expire, TIMES.sessionIdleMs).unref(),
      calls: new Set(),
    };
    this.#live.set(label, live);
    return live;
  }

  async use<T>(label: string, work: (session: Session) => Promise<T>): Promise<T> {
    const { session, idleTimer, calls } = this.#open(label);
    const call = work(session);
    calls.add(call);
    try {
      return await call;
    } finally {
      calls.delete(call);
      idleTimer.refresh();
    }
  }

  /** Says whether the label had been ended. */
  start(label: string): boolean {
    const revived = this.#ended.delete(label);
    this.#open(label).idleTimer.refresh();
    return revived;
  }

  /** Calls that are under way finish first. The implicit session starts again by itself. */
  async end(label: string): Promise<void> {
    if (label !== IMPLICIT_SESSION) remember(this.#ended, label, true, ENDED_LABELS_KEPT);
    await this.#retire(label);
  }

  async #retire(label: string): Promise<void> {
    const live = this.#live.get(label);
    if (!live) return;
    this.#live.delete(label);
    await Promise.allSettled(live.calls);
    clearTimeout(live.idleTimer);
    // If the desktop has gone or hangs, there is nothing left to give back to it.
    await Deadline.run(TIMES.cleanupMs, (deadline) => deadline.race(this.backend.release(live.session.key))).catch(
      () => {},
    );
  }

  async close(): Promise<void> {
    await Promise.all([...this.#live.keys()].map((label) => this.#retire(label)));
  }
}
