import type { Deadline } from "../../../model/deadline.js";
import { DriverError } from "../../../model/errors.js";
import { TIMES } from "../../../model/limits.js";
import { exchange, windowManagerBarrier } from "./barrier.js";
import type { Display } from "./display.js";
import { clientWindows, focusedWindow, windowManager } from "./windows.js";

/** Window managers obey a pager without asking whether it is stealing the focus. */
export const FROM_PAGER = 2;
const ABOVE = 0;
const BELOW = 1;
const REVERT_TO_PARENT = 2;

/** The focus and the stacking order, as they were at one moment. */
export interface Arrangement {
  managed: boolean;
  clients: number[];
  focused: number | undefined;
  focus: { focus: number; revertTo: number };
}

export async function noteArrangement(display: Display): Promise<Arrangement> {
  const [manager, clients, focus] = await Promise.all([
    windowManager(display),
    clientWindows(display),
    display.inputFocus(),
  ]);
  return { managed: manager !== undefined, clients, focus, focused: await focusedWindow(display, clients) };
}

export function requestActivation(display: Display, window: number): void {
  display.tellWindowManager(window, "_NET_ACTIVE_WINDOW", [FROM_PAGER, 0, 0]);
}

/** Raises the window and gives it the person's keyboard focus, or throws. */
export async function activate(display: Display, window: number, managed: boolean, deadline: Deadline): Promise<void> {
  const isActive = async (): Promise<boolean> => {
    const [focused, [active]] = await Promise.all([
      focusedWindow(display, [window]),
      display.numbers(display.root, "_NET_ACTIVE_WINDOW"),
    ]);
    return focused === window && (!managed || active === window);
  };
  if (managed) {
    requestActivation(display, window);
  } else {
    display.client.ConfigureWindow(window, { stackMode: ABOVE });
    display.client.SetInputFocus(window, REVERT_TO_PARENT);
  }
  const giveUpAt = performance.now() + TIMES.activateMs;
  const checkFirst = (done: () => void): void => void isActive().then((active) => active && done(), done);
  do {
    await exchange(
      display,
      checkFirst,
      ({ name }) => name === "PropertyNotify",
      giveUpAt - performance.now(),
      deadline,
    );
    if (await deadline.race(isActive())) return windowManagerBarrier(display, TIMES.effectMs, deadline);
  } while (performance.now() < giveUpAt);
  throw new DriverError("foreground_unavailable", `The window did not get the focus within ${TIMES.activateMs} ms.`);
}

/** Puts the focus and the stacking order back. Windows that have opened since stay behind the focused one. */
export async function restore(display: Display, was: Arrangement, deadline: Deadline): Promise<void> {
  const now = await deadline.race(noteArrangement(display));
  const order = was.clients.filter((id) => now.clients.includes(id));
  const focused = order.find((id) => id === was.focused);
  if (was.managed && focused !== undefined && now.focused !== focused) await activate(display, focused, true, deadline);
  if (!was.managed && now.focus.focus !== was.focus.focus)
    display.client.SetInputFocus(was.focus.focus, was.focus.revertTo);

  const stack = await deadline.race(clientWindows(display));
  if (String(stack.filter((id) => order.includes(id))) === String(order)) return;
  order.reduceRight((above, window) => {
    if (was.managed) display.tellWindowManager(window, "_NET_RESTACK_WINDOW", [FROM_PAGER, above, BELOW]);
    else display.client.ConfigureWindow(window, { sibling: above, stackMode: BELOW });
    return window;
  });
  await windowManagerBarrier(display, TIMES.effectMs, deadline);
}
