import { randomBytes } from "node:crypto";
import { DriverError } from "../model/errors.js";
import type { ScreenRect, Size } from "../model/geometry.js";
import { LIMITS, TIMES } from "../model/limits.js";
import { remember } from "../model/remember.js";
import { quote } from "../model/text.js";
import type { Row } from "./rows.js";

export interface Snapshot {
  id: string;
  windowId: number;
  pid: number | undefined;
  /** The options that chose its rows. Only snapshots of the same view can be compared. */
  view: string;
  rows: Row[];
  /** One more than any index that it or the snapshots that it continues have used. */
  nextIndex: number;
}

/** What the pixels of one screenshot stand for. */
export interface Capture {
  id: string;
  /** Undefined for the whole screen. */
  windowId: number | undefined;
  area: ScreenRect;
  image: Size;
  takenAt: number;
}

const SUPERSEDED_KEPT = 8;
const TOKEN = /^(s[0-9a-f]{8}):(\d{1,9})$/;
const CAPTURE_ID = /^capture_[0-9a-f]{32}_[0-9a-f]{16}$/;

/** What one agent has seen. Tokens and screenshots mean something only to the session that read them. */
export class Session {
  /** Unlike the label, never used again. */
  readonly key = randomBytes(16).toString("hex");
  #serial = randomBytes(4).readUInt32BE();
  readonly #current = new Map<number, Snapshot>();
  readonly #superseded = new Map<string, Snapshot>();
  readonly #latestCapture = new Map<number | undefined, Capture>();
  readonly #unspent = new Map<string, Capture>();

  #nextSerial(digits: number): string {
    this.#serial = (this.#serial + 1) >>> 0;
    return this.#serial.toString(16).padStart(digits, "0");
  }

  /** Makes this the window's current snapshot. Returns it, and the id of the one whose tokens are now stale. */
  addSnapshot(contents: Omit<Snapshot, "id">): { snapshot: Snapshot; superseded: string[] } {
    const snapshot = { ...contents, id: `s${this.#nextSerial(8)}` };
    const previous = this.#current.get(snapshot.windowId);
    if (previous) remember(this.#superseded, previous.id, previous, SUPERSEDED_KEPT);
    remember(this.#current, snapshot.windowId, snapshot, LIMITS.snapshotsPerSession);
    return { snapshot, superseded: previous ? [previous.id] : [] };
  }

  /** An earlier read of this window to compare with: by id, or the "latest" of this view. */
  baseline(since: string, windowId: number, view: string): Snapshot | undefined {
    return [...this.#superseded.values(), ...this.#current.values()].findLast(
      (snapshot) => snapshot.windowId === windowId && snapshot.view === view && [snapshot.id, "latest"].includes(since),
    );
  }

  resolveToken(token: string): { snapshot: Snapshot; row: Row } {
    const [, id, index] = TOKEN.exec(token.trim()) ?? [];
    const snapshot = [...this.#current.values()].find((candidate) => candidate.id === id);
    if (!snapshot) {
      const cause = !id
        ? 'is not a token; one looks like "s0000002a:11"'
        : this.#superseded.has(id)
          ? "is from a read that a newer one of the same window has replaced"
          : "is not from a current read in this session";
      throw new DriverError("stale_element_token", `${quote(token, 40)} ${cause}. Use one from get_window_state.`);
    }
    const row = snapshot.rows.find((candidate) => candidate.index === Number(index));
    if (row) return { snapshot, row };
    throw new DriverError("invalid_element_token", `Snapshot ${id} has no row ${index}.`);
  }

  addCapture(contents: Pick<Capture, "windowId" | "area" | "image">): Capture {
    const capture = { ...contents, id: `capture_${this.key}_${this.#nextSerial(16)}`, takenAt: performance.now() };
    remember(this.#latestCapture, capture.windowId, capture, LIMITS.capturesPerSession);
    remember(this.#unspent, capture.id, capture, LIMITS.capturesPerSession);
    return capture;
  }

  latestCapture(windowId: number | undefined): Capture {
    const capture = this.#latestCapture.get(windowId);
    if (capture) return capture;
    const tool = windowId === undefined ? "get_desktop_state" : "get_window_state on this window";
    throw new DriverError(
      "screenshot_context_missing",
      `Coordinates are pixels of a screenshot, and this session has none. Call ${tool} first.`,
    );
  }

  captureById(id: string): Capture {
    if (!CAPTURE_ID.test(id)) throw new DriverError("capture_id_invalid", `${quote(id, 80)} is not a capture id.`);
    const capture = this.#unspent.get(id);
    if (!capture)
      throw new DriverError("capture_not_found", "That capture is spent, or is not this session's. Take a new one.");
    if (performance.now() - capture.takenAt <= TIMES.captureLifeMs) return capture;
    throw new DriverError(
      "capture_expired",
      `That capture is over ${TIMES.captureLifeMs / 1000} s old. Take a new one.`,
    );
  }

  spendCapture(id: string): void {
    this.#unspent.delete(id);
  }
}
