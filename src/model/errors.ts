/** Every failure code, with its meaning. The reference in the docs is generated from this table. */
export const ERROR_CODES = {
  unknown_tool: "No tool has that name.",
  invalid_arguments: "An argument is unknown, missing, out of range, or contradicts another.",
  limit_exceeded: "The request is past a stated limit.",
  driver_closed: "The driver was closed.",
  session_ended: "The session label was ended. Only `start_session` revives it.",
  aborted: "The caller's `AbortSignal` fired.",
  timeout: "The call's deadline passed.",
  not_installed: "A program, a system library or the addon is missing.",
  platform_unsupported: "There is no back end for this operating system.",
  display_unavailable: "No display is set, it refused the connection, or it went away.",
  accessibility_unavailable: "The accessibility bus cannot be reached, or the window has no tree on it.",
  desktop_unavailable: "A private desktop could not be started.",
  desktop_locked: "The screen is locked.",
  app_unresponsive: "The app did not answer in time.",
  window_id_not_found: "No such window, or it has closed.",
  window_target_not_found: "The process has no window, or the window belongs to another process.",
  ambiguous_window_target: "The process has several windows that could be meant.",
  window_minimized: "The window is minimised.",
  window_off_space: "The window is on another workspace.",
  invalid_element_token: "The token names a row that its snapshot does not have.",
  stale_element_token: "The token is malformed, superseded or another session's, or its element changed or vanished.",
  conflicting_element_target: "The call addresses its target in two ways that disagree.",
  element_not_found: "No element has that role and name.",
  ambiguous_element_target: "Several elements have that role and name.",
  element_disabled: "The element is disabled.",
  element_not_visible: "The element has no place on the screen that a pointer can reach.",
  screenshot_context_missing: "Pixel coordinates were given, but the session has no screenshot that they refer to.",
  desktop_coordinate_scope_required: "Coordinates were given with neither a window nor desktop scope.",
  capture_id_invalid: "The capture id is malformed.",
  capture_not_found: "The capture id is unknown to this session, or already spent.",
  capture_expired: "The capture is too old to act on.",
  capture_target_mismatch: "The capture shows another window than the one addressed.",
  stale_geometry: "The window changed size after the screenshot was taken.",
  point_outside_window: "The point is not inside the window, or not on the screen.",
  target_occluded: "Something else would receive input at that point.",
  background_unavailable: "No route reaches the target without taking the person's focus.",
  foreground_unavailable: "The window could not be given the focus, or the person is holding keys or buttons.",
  input_busy: "The person's pointer had to be borrowed, and they did not let go of it in time.",
  set_value_unavailable: "The element has no value that can be written.",
  px_capture_unavailable: "The window's own pixels cannot be captured.",
  write_failed: "The output file could not be written.",
  delivery_failed: "The system or the app rejected the input.",
  internal_error: "A fault in secondseat itself.",
} as const;

export type ErrorCode = keyof typeof ERROR_CODES;

/** Advice on what to try next. The driver never acts on it by itself. */
export interface Escalation {
  target: "pixel" | "foreground" | "page" | "session";
  reason: "route_unavailable" | "delivery_failed" | "effect_unconfirmed" | "suspected_noop" | "permission_required";
}

export interface ErrorDetails {
  escalation?: Escalation;
  /** What the caller could have meant, where a target was ambiguous or nearly matched. */
  candidates?: Record<string, unknown>[];
  /** Set once input may have reached the app. Without it, the failure is a refusal: nothing was sent. */
  effect?: "partial" | "unverifiable";
  deliveredCount?: number;
  cause?: unknown;
}

export class DriverError extends Error {
  override readonly name = "DriverError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: ErrorDetails = {},
  ) {
    super(message, { cause: details.cause });
  }

  static from(error: unknown): DriverError {
    if (error instanceof DriverError) return error;
    return new DriverError("internal_error", error instanceof Error ? error.message : String(error), { cause: error });
  }

  /** The same failure, met after input had left. `deliveredCount` units are known to have been sent. */
  afterSending(deliveredCount = 0): DriverError {
    if (this.details.effect) return this;
    const progress: ErrorDetails = deliveredCount ? { effect: "partial", deliveredCount } : { effect: "unverifiable" };
    return new DriverError(this.code, this.message, { ...this.details, ...progress });
  }
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is DriverError {
  return error instanceof DriverError && codes.includes(error.code);
}

export function unresponsive(): DriverError {
  return new DriverError("app_unresponsive", "The app did not answer in time. It may be busy or stopped.");
}
