import type { ScreenRect } from "./geometry.js";

/** One vocabulary for every operating system, beside each one's own role names. */
export const ROLE_CLASSES = [
  "button",
  "toggle",
  "checkbox",
  "radio",
  "popup",
  "menu_item",
  "link",
  "text_input",
  "spin_button",
  "slider",
  "tab",
  "menu",
  "list",
  "list_item",
  "table",
  "cell",
  "text",
  "heading",
  "image",
  "progress",
  "scroll_bar",
  "scroll_area",
  "toolbar",
  "document",
  "window",
  "group",
  "other",
] as const;

export type RoleClass = (typeof ROLE_CLASSES)[number];

export interface Element {
  /** The same for as long as the app keeps the same object. */
  id: string;
  /** How the back end finds the element again. Nothing else looks inside. */
  handle: unknown;
  /** The parent's index in the tree, or -1. Parents come before their children. */
  parent: number;
  role: string;
  roleClass: RoleClass;
  label: string;
  description: string;
  /** The text or number that it holds. Never a password's. */
  value: string | undefined;
  /** Whether its label, description or value is longer than what was read. */
  textCut: boolean;
  actions: string[];
  frame: ScreenRect | undefined;
  enabled: boolean;
  focused: boolean;
  editable: boolean;
  secret: boolean;
  scrolledAway: boolean;
  /** Each is undefined where the element cannot be in that state. */
  checked: boolean | undefined;
  selected: boolean | undefined;
  expanded: boolean | undefined;
}

/** What can be done with an element, as the route table needs it. */
export interface ElementFacts {
  enabled: boolean;
  /** A pointer can be put on it. */
  reachable: boolean;
  /** It has an accessibility action that does what a click does. */
  pressable: boolean;
  /** That action takes effect only after an animation. */
  pressIsSlow: boolean;
  /** That action may open a menu, which would take hold of the person's pointer and keyboard. */
  pressMayGrab: boolean;
  editable: boolean;
  multiline: boolean;
  /** Its text can be written through accessibility. */
  writableText: boolean;
  writableNumber: boolean;
  checkable: boolean;
  /** How it can get its window's keyboard focus without the window being activated. */
  focus: "held" | "request" | "click" | "none";
}

/** One element, read afresh and in full. */
export interface ElementDetail extends Element {
  facts: ElementFacts;
  /** `start` and `end` are the selection, or both the caret, as indices into `value`. */
  text: { length: number; start: number; end: number } | undefined;
  number: { value: number; minimum: number; maximum: number } | undefined;
}

export type CutReason = "timeout" | "nodes" | "depth";

export interface Tree {
  /** In document order. */
  elements: Element[];
  /** How many parts of the tree are scrolled out of view. What is inside them is not counted. */
  scrolledAway: number;
  cut: CutReason | undefined;
}
