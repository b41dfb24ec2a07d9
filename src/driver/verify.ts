import type { WindowInfo } from "../model/backend.js";
import type { ElementDetail } from "../model/elements.js";
import { hasCode } from "../model/errors.js";
import { TIMES } from "../model/limits.js";
import type { Verdict } from "../model/outcome.js";
import { quote } from "../model/text.js";
import type { Action } from "./action.js";

/** Toolkits leave some changes unannounced, so a wait for an event is broken off to look, ever less often. */
const FIRST_LOOK_MS = 2;
const LAST_LOOK_MS = 64;

/**
 * Reads until the result is `wanted` twice running, which a change that the app takes back at once does not
 * survive. Gives up, with the last result, once nothing has changed for as long as an effect may take.
 */
export async function awaitState(
  action: Action,
  read: () => Promise<ElementDetail | undefined>,
  wanted: (element: ElementDetail | undefined) => boolean,
): Promise<ElementDetail | undefined> {
  const { backend, deadline } = action.context;
  let giveUpAt = performance.now() + TIMES.effectMs;
  let previous: ElementDetail | undefined;
  for (let lookMs = FIRST_LOOK_MS; ; lookMs = Math.min(2 * lookMs, LAST_LOOK_MS)) {
    const announced = backend.nextChange(action.window);
    let now = await read();
    if (wanted(now)) {
      now = await read();
      if (wanted(now)) return now;
    }
    // An app that is still working through what was typed gets more time.
    if (previous && now && now.text?.length !== previous.text?.length) giveUpAt = performance.now() + TIMES.effectMs;
    if (performance.now() >= giveUpAt) return now;
    previous = now;
    await deadline.waitFor(announced, Math.min(lookMs, giveUpAt - performance.now()));
  }
}

/** The element once it is `wanted`, or as it stayed. Undefined where it can no longer be read. */
export function readBack(
  action: Action,
  element: ElementDetail,
  wanted: (element: ElementDetail) => boolean,
): Promise<ElementDetail | undefined> {
  const { backend, deadline } = action.context;
  const read = (): Promise<ElementDetail | undefined> =>
    backend.read(action.window, element, deadline).catch((error) => {
      if (hasCode(error, "accessibility_unavailable", "app_unresponsive")) return undefined;
      throw error;
    });
  return awaitState(action, read, (now) => now === undefined || wanted(now));
}

function describeChanges(before: WindowInfo[], after: WindowInfo[]): { windows: string[]; menuOpened: boolean } {
  const onlyIn = (these: WindowInfo[], those: WindowInfo[], verb: string): string[] =>
    these
      .filter(({ id }) => !those.some((other) => other.id === id))
      .map(({ id, title }) => `window ${id} ${quote(title, 80)} ${verb}`);
  const menus = (windows: WindowInfo[]): number[] => windows.flatMap(({ popups }) => popups.map(({ id }) => id));
  return {
    windows: [...onlyIn(after, before, "opened"), ...onlyIn(before, after, "closed")],
    // That a menu closed proves nothing: a click that misses it closes it too.
    menuOpened: menus(after).some((id) => !menus(before).includes(id)),
  };
}

/** Confirms an action by a window or a menu of its app that opened or closed, or says that nothing shows. */
export async function windowVerdict(
  action: Action,
  why = "Nothing that can be read back shows its effect",
): Promise<Verdict> {
  const { backend, deadline } = action.context;
  const { window, family } = action.target;
  if (!window) return { effect: "unverifiable", why };
  const { windows, menuOpened } = describeChanges(family, await backend.windows({ windowId: window.id }, deadline));
  const onOwnSeat = async (): Promise<boolean> =>
    action.via === "synthetic_events" && (await backend.facts(window, deadline)).backgroundPointer === "own";
  if (menuOpened && !(await onOwnSeat())) {
    action.notes.push(
      "The menu holds the person's pointer and keyboard until it closes: choose from it or press Escape.",
    );
  }
  const changes = menuOpened ? [...windows, "a menu opened"] : windows;
  return changes.length > 0
    ? { effect: "confirmed", evidence: { kind: "window_change", detail: changes.join(", ") } }
    : { effect: "unverifiable", why };
}
