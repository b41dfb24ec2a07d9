import type { Button, Direction } from "../model/backend.js";
import type { ElementDetail } from "../model/elements.js";
import { DriverError } from "../model/errors.js";
import { centre, type ScreenPoint } from "../model/geometry.js";
import type { Modifier } from "../model/keys.js";
import { confirmedBy, type Outcome, type Verdict } from "../model/outcome.js";
import type { Method } from "../routing/facts.js";
import type { Action } from "./action.js";
import { nameOf } from "./rows.js";
import { readBack, windowVerdict } from "./verify.js";

export interface Click {
  button: Button;
  count: number;
  modifiers: Modifier[];
}

export const PLAIN_CLICK: Click = { button: "left", count: 1, modifiers: [] };

/** These count every click, whether or not it makes a double click with the one before. */
const COUNTS_EVERY_CLICK = ["button", "toggle", "checkbox", "radio"];

function whereIs({ target, address }: Action): string {
  const points = address.points.map(({ x, y }) => `(${x}, ${y})`).join(" to ");
  return target.element ? nameOf(target.element) : points || "the window";
}

function pointOf({ target }: Action): ScreenPoint {
  if (target.points[0]) return target.points[0];
  throw new DriverError("invalid_arguments", "Address an element, or give x and y.");
}

export async function sendClick(
  action: Action,
  element: ElementDetail | undefined,
  method: Method,
  click: Click,
): Promise<void> {
  if (element && method === "press") return action.act(element, { kind: "press" });
  const at = element ? centre(await action.locate(element)) : pointOf(action);
  const separate = !element || click.count > 1 || !COUNTS_EVERY_CLICK.includes(element.roleClass);
  const mayOpenMenu = click.button === "right" || element?.facts.pressMayGrab === true;
  await action.input({ kind: "click", at, ...click, separate, mayOpenMenu });
}

/** The state that a plain click on this element is bound to change, if there is one. */
function stateToChange(element: ElementDetail): "checked" | "selected" | undefined {
  if (element.checked !== undefined) return element.checked && element.role.includes("radio") ? undefined : "checked";
  return element.selected === false && ["tab", "list_item", "cell"].includes(element.roleClass)
    ? "selected"
    : undefined;
}

export async function verifyState(
  action: Action,
  element: ElementDetail,
  state: "checked" | "selected",
): Promise<Verdict> {
  const changed = (now: ElementDetail): boolean => now[state] === !element[state];
  const now = await readBack(action, element, changed);
  if (now && changed(now)) return confirmedBy(`${state} is now ${now[state]}`);
  const verdict = await windowVerdict(action, "The element can no longer be read");
  return now && verdict.effect !== "confirmed"
    ? { effect: "suspected_noop", why: `Its ${state} state did not change` }
    : verdict;
}

export async function click(action: Action, click: Click): Promise<Outcome> {
  const { element } = action.target;
  const plain = click.button === "left" && click.count === 1 && click.modifiers.length === 0;
  await action.route({ kind: "click", button: click.button, plain }, element, (method) =>
    sendClick(action, element, method, click),
  );
  const state = element && plain ? stateToChange(element) : undefined;
  const verdict = await (element && state ? verifyState(action, element, state) : windowVerdict(action));
  const how = [click.count > 1 && `${click.count} times`, click.button !== "left" && `with the ${click.button} button`];
  return action.outcome(["Clicked", whereIs(action), ...how].filter(Boolean).join(" "), verdict);
}

export async function scroll(
  action: Action,
  direction: Direction,
  amount: number,
  by: "line" | "page",
): Promise<Outcome> {
  const { element, window, points } = action.target;
  await action.route({ kind: "scroll" }, element, async () => {
    const { backend, deadline } = action.context;
    const area = element ? await action.locate(element) : (window?.bounds ?? (await backend.screen(deadline)));
    const page = by === "page" ? area : undefined;
    await action.input({ kind: "wheel", at: points[0] ?? centre(area), direction, amount, page });
  });
  return action.outcome(`Scrolled ${direction} at ${whereIs(action)}`, {
    effect: "unverifiable",
    why: "Scrolling is not read back",
  });
}

export interface Drag {
  button: Button;
  modifiers: Modifier[];
  steps: number;
  durationMs: number | undefined;
}

export async function drag(action: Action, { steps, ...how }: Drag): Promise<Outcome> {
  const from = pointOf(action);
  const to = action.target.points[1] ?? from;
  const path = Array.from({ length: steps + 1 }, (_, step) => ({
    x: Math.round(from.x + ((to.x - from.x) * step) / steps),
    y: Math.round(from.y + ((to.y - from.y) * step) / steps),
  }));
  await action.route({ kind: "drag", timed: Boolean(how.durationMs) }, undefined, () =>
    action.input({ kind: "drag", path, ...how }),
  );
  return action.outcome(`Dragged from ${whereIs(action)}`, await windowVerdict(action));
}
