import type { ElementDetail } from "../model/elements.js";
import { DriverError } from "../model/errors.js";
import { centre } from "../model/geometry.js";
import type { Action } from "./action.js";
import { PLAIN_CLICK, sendClick } from "./pointer.js";
import { nameOf } from "./rows.js";
import { awaitState } from "./verify.js";

export async function focusedElement({ context, target }: Action): Promise<ElementDetail | undefined> {
  return target.window && context.backend.focused(context.session.key, target.window, context.deadline);
}

/** An element in a window that is not active does not say that it has that window's focus, until the window is asked. */
export async function withTrueFocus(action: Action, element: ElementDetail): Promise<ElementDetail> {
  const focused = element.focused ? element : await focusedElement(action);
  return focused?.id === element.id ? focused : element;
}

/** For keys that are addressed by coordinates. */
export async function clickPoint(action: Action): Promise<void> {
  if (action.target.points.length === 0) return;
  await action.route({ kind: "click", button: "left", plain: true }, undefined, (method) =>
    sendClick(action, undefined, method, PLAIN_CLICK),
  );
}

/** Gives the element its window's focus, with its caret and selection as they are in `element`, or throws. */
export async function focusOn(action: Action, element: ElementDetail): Promise<ElementDetail> {
  if (element.facts.focus === "held") return element;
  if (element.facts.focus === "request") {
    await action.act(element, { kind: "focus" });
  } else {
    // Towards the start, clear of the buttons that fields have at their end.
    const visible = await action.locate(element);
    await action.input({
      kind: "click",
      at: centre({ ...visible, width: visible.width / 2 }),
      ...PLAIN_CLICK,
      separate: true,
      mayOpenMenu: false,
    });
  }
  const focused = await awaitState(
    action,
    () => focusedElement(action),
    (now) => now?.id === element.id,
  );
  if (focused?.id !== element.id) {
    throw new DriverError("delivery_failed", `The ${nameOf(element)} did not take the focus, so nothing was typed.`);
  }
  const { text } = element;
  if (!text || !element.editable || (text.start === focused.text?.start && text.end === focused.text.end))
    return focused;
  await action.act(focused, { kind: "select_text", start: text.start, end: text.end });
  return { ...focused, text };
}
