import type { Button, DeliveryMode, WindowFacts } from "../model/backend.js";
import type { ElementFacts } from "../model/elements.js";

export type Intent = { mode: DeliveryMode } & (
  | { kind: "click"; button: Button /** One left click with no modifier. */; plain: boolean }
  | { kind: "scroll" }
  /** `timed` means that it was given a duration. */
  | { kind: "drag"; timed: boolean }
  /** `commits` means Enter or Tab, which most controls act on and do not store. */
  | { kind: "type" | "key"; commits: boolean }
  | { kind: "set_value" }
);

export interface Facts extends WindowFacts {
  minimized: boolean;
  offSpace: boolean;
  blockedByModal: boolean;
  /** The element that was addressed or, for typing, that has the focus. */
  element: ElementFacts | undefined;
}

/**
 * How an action is carried out. The first four are accessibility calls; `retype` selects a field's text and types
 * over it.
 */
export type Method = "press" | "insert" | "write_text" | "write_number" | "pointer" | "keys" | "retype";
