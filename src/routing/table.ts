import type { ErrorCode, Escalation } from "../model/errors.js";
import type { Facts, Intent, Method } from "./facts.js";

export interface Refusal {
  code: ErrorCode;
  /** What to try next. */
  instead: string;
  escalation?: Escalation;
}

export interface Row {
  /** The row's condition in words: the cause in a refusal's message, and its line in the docs. */
  situation: string;
  applies(intent: Intent, facts: Facts): boolean;
  outcome: Method | Refusal;
}

const TO_FOREGROUND: Escalation = { target: "foreground", reason: "route_unavailable" };
const TO_PIXELS: Escalation = { target: "pixel", reason: "route_unavailable" };

const inBackground = (intent: Intent): boolean => intent.mode === "background";
const byPointer = ({ kind }: Intent): boolean => kind === "click" || kind === "scroll" || kind === "drag";
const commits = (intent: Intent): boolean => "commits" in intent && intent.commits;

const canPress = (intent: Intent, { element }: Facts): boolean =>
  element?.pressable === true &&
  (intent.kind === "click" ? intent.plain : intent.kind === "set_value" && element.checkable);

const canPoint = (intent: Intent, facts: Facts): boolean =>
  facts.element?.reachable === true &&
  (facts.inputWhileHidden || !(facts.minimized || facts.offSpace)) &&
  (inBackground(intent)
    ? facts.backgroundPointer === "own" && !facts.quirks.includes("drops_background_pointer")
    : facts.foregroundInput);

const needsPointer = (intent: Intent, { element }: Facts): boolean =>
  byPointer(intent) || (intent.kind === "set_value" && element?.checkable === true);

/** Read from the top: the first row that applies decides. No row names an operating system. */
export const ROUTE_TABLE: readonly Row[] = [
  {
    situation: "The screen is locked",
    applies: (_, facts) => facts.locked,
    outcome: { code: "desktop_locked", instead: "Wait until the person unlocks it." },
  },
  {
    situation: "A modal dialog blocks the window",
    applies: (_, facts) => facts.blockedByModal,
    outcome: { code: "target_occluded", instead: "Answer the dialog first; list_windows shows it." },
  },
  {
    situation: "The element is disabled",
    applies: (intent, { element }) => element?.enabled === false && intent.kind !== "scroll",
    outcome: { code: "element_disabled", instead: "Do what enables it, and read the window again." },
  },

  {
    situation: "The element holds a number that accessibility can write",
    applies: (intent, { element }) => intent.kind === "set_value" && element?.writableNumber === true,
    outcome: "write_number",
  },
  {
    situation: "The element holds text that accessibility can replace",
    applies: (intent, { element }) =>
      intent.kind === "set_value" && inBackground(intent) && element?.writableText === true,
    outcome: "write_text",
  },
  {
    situation: "The element has no text, number or check mark that can be changed",
    applies: (intent, { element }) => intent.kind === "set_value" && !element?.editable && !element?.checkable,
    outcome: {
      code: "set_value_unavailable",
      instead: "Click a combo box and then its option; use type_text or press_key on anything else.",
      escalation: TO_PIXELS,
    },
  },
  {
    situation: "Accessibility can insert the text, and no Enter or Tab in it has to be pressed",
    applies: (intent, { element }) =>
      intent.kind === "type" &&
      inBackground(intent) &&
      element?.writableText === true &&
      (element.multiline || !intent.commits),
    outcome: "insert",
  },
  {
    situation:
      "The element's own action is slow or may open a menu, or foreground was asked for, and a pointer reaches it",
    applies: (intent, facts) =>
      canPress(intent, facts) &&
      canPoint(intent, facts) &&
      (!inBackground(intent) || facts.element?.pressIsSlow === true || facts.element?.pressMayGrab === true),
    outcome: "pointer",
  },
  {
    situation: "A plain click, or a change of check mark, on an element that has an action for it",
    applies: canPress,
    outcome: "press",
  },

  {
    situation: "The window is minimised, so it takes no pointer events or keys",
    applies: (_, facts) => facts.minimized && !facts.inputWhileHidden,
    outcome: { code: "window_minimized", instead: "Use set_value or a plain click on an element, or restore it." },
  },
  {
    situation: "The window is minimised, and would drop Enter and Tab",
    applies: (intent, facts) => facts.minimized && commits(intent) && facts.quirks.includes("minimized_drops_commit"),
    outcome: { code: "window_minimized", instead: "Use set_value, and click the button that commits the field." },
  },
  {
    situation: "The window is on another workspace, so it takes no pointer events or keys",
    applies: (_, facts) => facts.offSpace && !facts.inputWhileHidden,
    outcome: { code: "window_off_space", instead: "Use set_value or a plain click on an element, or switch to it." },
  },
  {
    situation: "The desktop cannot send pointer events to a window without focusing it",
    applies: (intent, facts) =>
      inBackground(intent) && needsPointer(intent, facts) && facts.backgroundPointer === "none",
    outcome: {
      code: "background_unavailable",
      instead: 'Address an element, or pass delivery_mode "foreground".',
      escalation: TO_FOREGROUND,
    },
  },
  {
    situation: "Keys cannot be sent to this window without focusing it",
    applies: (intent, facts) => inBackground(intent) && !needsPointer(intent, facts) && !facts.backgroundKeys,
    outcome: {
      code: "background_unavailable",
      instead: 'Use set_value or type_text on an element, or pass delivery_mode "foreground". doctor says why.',
      escalation: TO_FOREGROUND,
    },
  },
  {
    situation: "A drag with a duration would keep the person's pointer for that long",
    applies: (intent, facts) =>
      inBackground(intent) && intent.kind === "drag" && intent.timed && facts.backgroundPointer === "borrowed",
    outcome: {
      code: "background_unavailable",
      instead: 'Leave out duration_ms, or pass delivery_mode "foreground".',
      escalation: TO_FOREGROUND,
    },
  },
  {
    situation: "The desktop cannot focus a window and send it input",
    applies: (intent, facts) => !inBackground(intent) && !facts.foregroundInput,
    outcome: { code: "foreground_unavailable", instead: "Address an element in the background." },
  },
  {
    situation: "The app draws its own canvas, and ignores pointer events unless it is in front",
    applies: (intent, facts) =>
      inBackground(intent) && needsPointer(intent, facts) && facts.quirks.includes("drops_background_pointer"),
    outcome: { code: "background_unavailable", instead: 'Pass delivery_mode "foreground".', escalation: TO_FOREGROUND },
  },
  {
    situation: "The app would take a background right click for a left click",
    applies: (intent, facts) =>
      inBackground(intent) &&
      intent.kind === "click" &&
      intent.button === "right" &&
      facts.quirks.includes("coerces_right_click"),
    outcome: { code: "background_unavailable", instead: 'Pass delivery_mode "foreground".', escalation: TO_FOREGROUND },
  },
  {
    situation: "The element needs a pointer, and is scrolled away or has no place on the screen",
    applies: (intent, facts) =>
      facts.element?.reachable === false && (needsPointer(intent, facts) || facts.element.focus === "click"),
    outcome: { code: "element_not_visible", instead: "Scroll it into view, and read the window again." },
  },
  { situation: "Any other click, scroll, drag or change of check mark", applies: needsPointer, outcome: "pointer" },
  {
    situation: "The element cannot be given the keyboard focus without being clicked or its window being raised",
    applies: (_, { element }) => element?.focus === "none",
    outcome: {
      code: "background_unavailable",
      instead: "Click it, or move the focus to it with Tab, and send the keys to the window.",
      escalation: TO_PIXELS,
    },
  },
  { situation: "Any other set_value on a text field", applies: ({ kind }) => kind === "set_value", outcome: "retype" },
  { situation: "Any other text or key", applies: () => true, outcome: "keys" },
];
