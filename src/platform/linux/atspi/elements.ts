import type { Element, ElementDetail, ElementFacts, RoleClass } from "../../../model/elements.js";
import type { ScreenRect } from "../../../model/geometry.js";
import type { BusObject } from "../native.js";
import type { Toolkit } from "../toolkits.js";
import { type AtspiNode, Flag, hasState, Interface } from "./flat-tree.js";
import { Trait } from "./roles.js";

/** An element's object, and the ancestors that it had when it was read. */
export interface Handle {
  object: BusObject;
  traits: number;
  isDocument: boolean;
  parent: Handle | undefined;
  /** The index of the action that stands for a click, or -1. */
  pressAction: number;
  /** The X window that it is the content of, where its extents do not say where that is. */
  popover?: number;
}

/** Actions that do what a click does, best first. */
const PRESS_ACTIONS = [
  "toggle",
  "click",
  "press",
  "check",
  "uncheck",
  "jump",
  "select",
  "open",
  "showmenu",
  "activate",
];
/**
 * Only on these does the default action stand for a click. On a text field it submits, on a table row it opens, and
 * on a plain part of a web page it fires nothing that listens for the mouse.
 */
const PRESSED_CLASSES: RoleClass[] = [
  "button",
  "toggle",
  "checkbox",
  "radio",
  "popup",
  "menu",
  "menu_item",
  "link",
  "tab",
];
/** These open menus, or are in one. GTK gives the role of a toggle to its menu buttons. */
const MENU_CLASSES: RoleClass[] = ["menu", "menu_item", "popup", "toggle"];
const CHECKABLE_ROLES = ["check box", "radio button", "toggle button", "switch", "check menu item", "radio menu item"];

/** Text in which every character stands for a child. */
const ONLY_CHILDREN = /^\ufffc+$/;
/** Actions that nearly everything has, and GTK4's commands such as "clipboard.copy". */
const UNREMARKABLE_ACTION = /^(|dodefault|clickancestor|showcontextmenu|setfocus|.*\..*)$/;

export function handleOf(element: Element): Handle {
  return element.handle as Handle;
}

/** The handle and its ancestors, innermost first. */
export function lineage(handle: Handle | undefined): Handle[] {
  return handle ? [handle, ...lineage(handle.parent)] : [];
}

function pressActionOf(actions: string[]): number {
  const names = actions.map((name) => name.toLowerCase());
  return PRESS_ACTIONS.map((name) => names.indexOf(name)).find((index) => index >= 0) ?? -1;
}

function isEditable(node: AtspiNode): boolean {
  return hasState(node, "editable") && !hasState(node, "readOnly") && node.textLength >= 0;
}

function isSecret(node: AtspiNode): boolean {
  return (node.role.traits & Trait.secret) !== 0 || (node.flags & Flag.masked) !== 0;
}

function valueHeld(node: AtspiNode): string | undefined {
  if (isSecret(node) || ONLY_CHILDREN.test(node.text)) return undefined;
  if (node.textLength > 0 || (node.textLength === 0 && node.role.roleClass === "text_input")) return node.text;
  return Number.isNaN(node.value) ? undefined : String(Number(node.value.toPrecision(7)));
}

export function toElement(
  node: AtspiNode,
  parent: Handle | undefined,
  frame: ScreenRect | undefined,
  toolkit: Toolkit,
): Element {
  const { role, object } = node;
  const has = (state: Parameters<typeof hasState>[1]): boolean => hasState(node, state);
  const editable = isEditable(node);
  const onlyCurrent = toolkit.itemsOverclaim && ["tab", "cell", "list_item"].includes(role.roleClass);
  const selected = has("selected") || (onlyCurrent && role.roleClass === "tab" && has("focused"));
  const checkable =
    has("checked") || CHECKABLE_ROLES.includes(role.name) || (has("checkable") && role.roleClass !== "button");
  // A content-editable part of a web page has the role of a plain block.
  const isField = editable && has("focusable") && role.roleClass === "group";
  return {
    id: object.bus + object.path,
    handle: {
      object,
      traits: role.traits,
      isDocument: role.roleClass === "document",
      parent,
      pressAction: pressActionOf(node.actions),
    } satisfies Handle,
    parent: node.parent,
    role: role.name,
    roleClass: isField ? "text_input" : role.roleClass,
    label: node.name,
    description: node.description,
    value: isField ? node.text : valueHeld(node),
    textCut: (node.flags & Flag.textCut) !== 0,
    actions: node.actions.map((name) => name.toLowerCase()).filter((name) => !UNREMARKABLE_ACTION.test(name)),
    frame,
    // GTK4 reports only one of the two.
    enabled: has("enabled") || has("sensitive"),
    focused: has("focused") && !onlyCurrent,
    editable,
    secret: isSecret(node),
    scrolledAway: (node.flags & Flag.scrolledAway) !== 0,
    checked: checkable ? has("checked") || (role.roleClass === "toggle" && has("pressed")) : undefined,
    selected: selected || has("selectable") || role.roleClass === "tab" ? selected : undefined,
    expanded: has("expandable") || has("expanded") ? has("expanded") : undefined,
  };
}

function factsOf(node: AtspiNode, element: Element, toolkit: Toolkit): ElementFacts {
  const { roleClass, editable } = element;
  const action = node.actions[handleOf(element).pressAction]?.toLowerCase();
  const requestable = toolkit.grabsFocusQuietly && hasState(node, "focusable");
  const otherwise = roleClass === "text_input" || editable ? "click" : "none";
  return {
    enabled: element.enabled,
    reachable: element.frame !== undefined && !element.scrolledAway,
    pressable: action !== undefined && !editable && PRESSED_CLASSES.includes(roleClass),
    pressIsSlow: toolkit.pressMs > 0 && action !== "toggle",
    pressMayGrab: hasState(node, "hasPopup") || MENU_CLASSES.includes(roleClass),
    editable,
    multiline: hasState(node, "multiLine"),
    writableText: editable && (node.interfaces & Interface.editableText) !== 0 && toolkit.writesText,
    writableNumber: !Number.isNaN(node.value) && ["spin_button", "slider", "scroll_bar"].includes(roleClass),
    checkable: element.checked !== undefined,
    focus: element.focused ? "held" : requestable ? "request" : otherwise,
  };
}

/** An offset of the toolkit's as an index into the string, and back. */
export function toIndex(text: string, offset: number, toolkit: Toolkit): number {
  if (toolkit.offsets === "utf16" || text === "") return offset;
  let index = 0;
  for (let left = offset; left > 0 && index < text.length; left--)
    index += (text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1;
  return index;
}

export function toOffset(text: string, index: number, toolkit: Toolkit): number {
  return toolkit.offsets === "utf16" ? index : index - (text.slice(0, index).match(/[\ud800-\udbff]/g)?.length ?? 0);
}

/** The selection, or else the caret, as indices into the node's text. */
function selectionOf(
  { text, textLength, selection, caret }: AtspiNode,
  toolkit: Toolkit,
): { start: number; end: number } {
  const index = (offset: number): number => toIndex(text, offset, toolkit);
  const at = index(caret >= 0 ? caret : textLength);
  if (selection[0] < 0 || selection[0] === selection[1]) return { start: at, end: at };
  // The caret is at one end, which tells whether this version has the fault.
  const once = selection.map(index);
  const twice = once.map(index);
  const ends = toolkit.convertsSelectionTwice && twice.includes(at) ? twice : once;
  return { start: Math.min(...ends), end: Math.max(...ends) };
}

export function toDetail(node: AtspiNode, element: Element, toolkit: Toolkit): ElementDetail {
  const { text, textLength, value, minimum, maximum } = node;
  return {
    ...element,
    facts: factsOf(node, element, toolkit),
    text:
      textLength >= 0
        ? { length: element.secret ? textLength : text.length, ...selectionOf(node, toolkit) }
        : undefined,
    number: Number.isNaN(value) ? undefined : { value, minimum, maximum },
  };
}
