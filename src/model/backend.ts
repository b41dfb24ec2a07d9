import type { Deadline } from "./deadline.js";
import type { Element, ElementDetail, Tree } from "./elements.js";
import type { DriverError } from "./errors.js";
import type { ScreenPoint, ScreenRect, Size } from "./geometry.js";
import type { KeyChord, Modifier } from "./keys.js";

export interface WindowInfo {
  id: number;
  /** Undefined where the system cannot tell. */
  pid: number | undefined;
  appName: string;
  title: string;
  /** The content, without the window manager's decorations or a shadow. */
  bounds: ScreenRect;
  onScreen: boolean;
  minimized: boolean;
  /** It is on another workspace. */
  offSpace: boolean;
  focused: boolean;
  /** Higher is nearer the front. */
  zIndex: number;
  /** For a modal dialog, the id of the window that it blocks. */
  blocks: number | undefined;
  /** Its open menus and lists, back to front. They are read, captured and clicked as part of the window. */
  popups: { id: number; bounds: ScreenRect }[];
}

/** Known ways in which a target mishandles input that would otherwise be safe. */
export type Quirk = "drops_background_pointer" | "coerces_right_click" | "minimized_drops_commit";

export interface WindowFacts {
  locked: boolean;
  /**
   * How pointer events reach the window while it is not focused: from a pointer of the session's own, or from the
   * person's, which is taken there and back in an instant.
   */
  backgroundPointer: "own" | "borrowed" | "none";
  backgroundKeys: boolean;
  foregroundInput: boolean;
  /** Whether those still reach it when it is minimised or on another workspace. */
  inputWhileHidden: boolean;
  quirks: readonly Quirk[];
}

/** Whether sessions get input devices of their own: where that harms nobody, always, or never. */
export const SEAT_SETTINGS = ["auto", "xtest", "none"] as const;
export type SeatSetting = (typeof SEAT_SETTINGS)[number];

export interface BackendOptions {
  env: NodeJS.ProcessEnv;
  seat: SeatSetting;
}

export interface TreeOptions {
  reachScrolledAway: boolean;
  maxDepth: number;
  maxText: number;
  /** When this runs out, what was read so far is returned, marked as cut. */
  budgetMs: number;
}

export type ElementAction =
  | { kind: "press" }
  | { kind: "focus" }
  | { kind: "select_text"; start: number; end: number }
  /** Replaces the selection, or goes in at the caret. */
  | { kind: "insert"; text: string }
  | { kind: "write_text"; text: string }
  | { kind: "write_number"; number: number };

export type DeliveryMode = "background" | "foreground";
export type Button = "left" | "middle" | "right";
export type Direction = "up" | "down" | "left" | "right";

export type Input =
  | {
      kind: "click";
      at: ScreenPoint;
      button: Button;
      count: number;
      modifiers: Modifier[];
      /** Keeps the app from pairing this click with the one before it into a double click. */
      separate: boolean;
      /** The click is not over until a menu that it opens is showing. */
      mayOpenMenu: boolean;
    }
  /** With `page`, the amount counts areas of that size instead of wheel notches. */
  | { kind: "wheel"; at: ScreenPoint; direction: Direction; amount: number; page: Size | undefined }
  | { kind: "drag"; path: ScreenPoint[]; button: Button; modifiers: Modifier[]; durationMs: number | undefined }
  | { kind: "keys"; chord: KeyChord }
  /** `intoField` says that the focus is known to be in a text field. */
  | { kind: "text"; text: string; intoField: boolean };

export interface InputRequest {
  session: string;
  /** Without one, foreground input goes to whatever is at the point or has the focus. */
  window: WindowInfo | undefined;
  mode: DeliveryMode;
  input: Input;
}

/** Whether input left, and no more than that: a back end never claims that it had an effect. */
export type Delivery =
  | { status: "sent"; notes: string[] }
  | { status: "not_sent"; error: DriverError }
  | { status: "unknown"; error: DriverError; deliveredCount?: number };

export interface Check {
  name: string;
  status: "ok" | "degraded" | "failed";
  detail: string;
  remedy?: string;
}

/**
 * One operating system. It translates and reports; it never picks a route, falls back or judges an effect.
 * Windows and elements handed to it are ones that it returned. Reads see the effect of the input before them.
 */
export interface Backend {
  probe(deadline: Deadline): Promise<Check[]>;
  screen(deadline: Deadline): Promise<ScreenRect>;
  /** Back to front. `of` narrows the list to one process, or to the app that made a window, even one that has closed. */
  windows(of: { pid?: number; windowId?: number }, deadline: Deadline): Promise<WindowInfo[]>;
  /** The window that takes input at a point, if that is not a decoration or the bare desktop. */
  windowAt(point: ScreenPoint, deadline: Deadline): Promise<WindowInfo | undefined>;
  facts(window: WindowInfo, deadline: Deadline): Promise<WindowFacts>;

  /** Throws `accessibility_unavailable` unless a tree is proven to be this window's. */
  tree(window: WindowInfo, options: TreeOptions, deadline: Deadline): Promise<Tree>;
  /** Undefined once the element is gone. */
  read(window: WindowInfo, element: Element, deadline: Deadline): Promise<ElementDetail | undefined>;
  /** The element that keys sent to the window would reach, where that can be known. */
  focused(session: string, window: WindowInfo, deadline: Deadline): Promise<ElementDetail | undefined>;
  /** The part of the element that a pointer would hit. Throws if there is none. */
  locate(window: WindowInfo, element: Element, deadline: Deadline): Promise<ScreenRect>;
  /** Resolves when the window's app next announces a change. It may never do so. */
  nextChange(window: WindowInfo): Promise<void>;

  act(window: WindowInfo, element: ElementDetail, action: ElementAction, deadline: Deadline): Promise<Delivery>;
  input(request: InputRequest, deadline: Deadline): Promise<Delivery>;
  /** A PNG of a window's own pixels, or of an area of the screen, at a size no larger than the original. */
  capture(subject: WindowInfo | ScreenRect, size: Size, deadline: Deadline): Promise<Buffer>;

  /** Gives up whatever is held for a session. */
  release(session: string): Promise<void>;
  close(): Promise<void>;
}
