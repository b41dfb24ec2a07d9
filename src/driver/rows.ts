import type { Element } from "../model/elements.js";
import { LIMITS } from "../model/limits.js";
import { clip, comparable, quote } from "../model/text.js";

/** An element that is worth showing, with its place among the others that are. */
export interface Row {
  index: number;
  element: Element;
  parent: Row | undefined;
  depth: number;
}

/** Layout boxes and decoration say nothing, and a button's caption only repeats the button. */
function isWorthShowing(element: Element, parent: Row | undefined): boolean {
  const { roleClass, label, value, description, focused, editable, checked, expanded } = element;
  const hasState = focused || editable || checked !== undefined || expanded !== undefined;
  if (hasState || !["group", "text", "image", "cell"].includes(roleClass)) return true;
  const words = (label || value || description).trim();
  return words !== "" && words !== parent?.element.label.trim() && words !== parent?.element.value?.trim();
}

export function toRows(elements: Element[]): Row[] {
  const rows: Row[] = [];
  const nearestRow: (Row | undefined)[] = [];
  for (const element of elements) {
    const parent = nearestRow[element.parent];
    const shown = isWorthShowing(element, parent);
    if (shown) rows.push({ index: rows.length, element, parent, depth: parent ? parent.depth + 1 : 0 });
    nearestRow.push(shown ? rows.at(-1) : parent);
  }
  return rows;
}

/** The rows that mention `query`, with their ancestors. */
export function matching(rows: Row[], query: string): Row[] {
  const wanted = comparable(query);
  const kept = new Set<Row>();
  for (const row of rows) {
    const { role, roleClass, label, value = "", description } = row.element;
    if (![role, roleClass, label, value, description].some((text) => comparable(text).includes(wanted))) continue;
    for (let next: Row | undefined = row; next && !kept.has(next); next = next.parent) kept.add(next);
  }
  return rows.filter((row) => kept.has(row));
}

/** What makes an element the one that was read, beside being the same object. */
export function identity({ role, label }: Element): string {
  return `${role}\n${clip(label, LIMITS.labelCharacters)}`;
}

export function nameOf({ role, label }: Element): string {
  return label ? `${role} ${quote(label, 80)}` : role;
}

function statesOf(element: Element): string[] {
  const { checked, selected, expanded } = element;
  return [
    checked !== undefined && (checked ? "checked" : "unchecked"),
    selected && "selected",
    expanded !== undefined && (expanded ? "expanded" : "collapsed"),
    element.focused && "focused",
    !element.enabled && "disabled",
    element.scrolledAway && "scrolled away",
    element.textCut && "text cut",
  ].filter((state) => typeof state === "string");
}

/** One line, whatever the app's text holds. */
export function describe(element: Element): string {
  const { role, label, value, description, actions } = element;
  const states = statesOf(element);
  return [
    role,
    label && quote(label, LIMITS.labelCharacters),
    value !== undefined && (value !== label || element.editable) && `value=${quote(value)}`,
    description && description !== label && `description=${quote(description, LIMITS.labelCharacters)}`,
    states.length > 0 && `[${states.join(", ")}]`,
    actions.length > 0 && `[actions=[${actions.map((name) => name.replace(/[^\p{L}\p{N}_-]/gu, "_").slice(0, 40))}]]`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function lineOf({ index, element, depth }: Row): string {
  return `${"  ".repeat(depth)}- [${index}] ${describe(element)}`;
}
