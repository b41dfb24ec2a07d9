import type { BusObject, FlatTree } from "../native.js";
import { type Role, roleOf } from "./roles.js";

/** AtspiStateType. */
export const State = {
  checked: 4,
  editable: 7,
  enabled: 8,
  expandable: 9,
  expanded: 10,
  focusable: 11,
  focused: 12,
  multiLine: 17,
  pressed: 20,
  selectable: 22,
  selected: 23,
  sensitive: 24,
  showing: 25,
  visible: 30,
  checkable: 41,
  hasPopup: 42,
  readOnly: 43,
} as const;

/** These two mirror native/linux/atspi/tree.hh. */
export const Interface = { action: 1, text: 2, editableText: 4, value: 8 } as const;
export const Flag = { scrolledAway: 1, textCut: 2, masked: 4 } as const;

/** In the toolkit's own coordinates, which are not yet the screen's. */
export interface Extents {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** One node, as the app described it. A number that was not read is -1, or NaN for the three of Value. */
export interface AtspiNode {
  object: BusObject;
  parent: number;
  role: Role;
  states: [low: number, high: number];
  interfaces: number;
  flags: number;
  extents: Extents;
  textLength: number;
  caret: number;
  selection: [start: number, end: number];
  value: number;
  minimum: number;
  maximum: number;
  name: string;
  description: string;
  text: string;
  actions: string[];
}

export function hasState({ states }: Pick<AtspiNode, "states">, state: keyof typeof State): boolean {
  return (((states[State[state] >> 5] ?? 0) >>> (State[state] & 31)) & 1) === 1;
}

/** Reads fields in the order in which `flatten` in native/linux/atspi/tree.cc writes them. */
export function decodeNodes({ numbers, strings }: FlatTree): AtspiNode[] {
  const texts = strings.split("\0");
  let nextNumber = 0;
  let nextText = 0;
  const number = (): number => numbers[nextNumber++] ?? 0;
  const text = (): string => texts[nextText++] ?? "";
  const nodes: AtspiNode[] = [];
  while (nextNumber < numbers.length) {
    nodes.push({
      object: { bus: text(), path: text() },
      parent: number(),
      role: roleOf(number()),
      states: [number(), number()],
      interfaces: number(),
      flags: number(),
      extents: { x: number(), y: number(), width: number(), height: number() },
      textLength: number(),
      caret: number(),
      selection: [number(), number()],
      value: number(),
      minimum: number(),
      maximum: number(),
      name: text(),
      description: text(),
      text: text(),
      actions: Array.from({ length: number() }, text),
    });
  }
  return nodes;
}
