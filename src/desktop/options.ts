import { inspect } from "node:util";
import { DriverError } from "../model/errors.js";
import { TIMES } from "../model/limits.js";

const WINDOW_MANAGERS = ["openbox", "xfwm4", "none"] as const;
export type WindowManager = (typeof WINDOW_MANAGERS)[number];

export interface DesktopOptions {
  /** Screen width in pixels. Default 1280. */
  width?: number;
  /** Screen height in pixels. Default 800. */
  height?: number;
  /** Default "openbox". */
  windowManager?: WindowManager;
  /** How long starting may take. Default 30 000. */
  timeoutMs?: number;
  /** Cancels starting. It has no effect on a desktop that has started. */
  signal?: AbortSignal;
}

export type Settings = Required<Omit<DesktopOptions, "signal">>;

/** X coordinates are signed 16-bit numbers. */
const MAX_SIDE = 2 ** 15 - 1;

function invalid(name: string, expected: string, value: unknown): DriverError {
  return new DriverError("invalid_arguments", `${name} must be ${expected}, not ${inspect(value)}.`);
}

function wholeNumber(name: string, value: number, max: number): number {
  if (!Number.isInteger(value) || value < 1 || value > max) {
    throw invalid(name, `a whole number from 1 to ${max}`, value);
  }
  return value;
}

/** Checks the options and fills in the defaults. */
export function settingsFrom(options: DesktopOptions): Settings {
  const { width = 1280, height = 800, windowManager = "openbox", timeoutMs = 30_000 } = options;
  if (!WINDOW_MANAGERS.includes(windowManager)) {
    throw invalid("windowManager", `one of ${WINDOW_MANAGERS.join(", ")}`, windowManager);
  }
  return {
    width: wholeNumber("width", width, MAX_SIDE),
    height: wholeNumber("height", height, MAX_SIDE),
    windowManager,
    timeoutMs: wholeNumber("timeoutMs", timeoutMs, TIMES.longestTimerMs),
  };
}
