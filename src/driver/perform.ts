import { DriverError } from "../model/errors.js";
import type { Outcome } from "../model/outcome.js";
import { Action, type Target } from "./action.js";
import { type Address, findElement, screenPoints } from "./address.js";
import type { Context } from "./context.js";
import { findWindow, type WindowAddress } from "./windows.js";

const PERSONS_DEVICES = "foreground";

/** A token or a capture names its window, and must agree with any other name that the call gives it. */
function impliedWindow({ session }: Context, address: Address, named: WindowAddress): WindowAddress {
  if (address.element && "token" in address.element) {
    const { windowId, pid } = session.resolveToken(address.element.token).snapshot;
    if ((named.window_id ?? windowId) === windowId && (named.pid ?? pid) === pid) return { window_id: windowId, pid };
    throw new DriverError("conflicting_element_target", `The token is from window ${windowId}, not the one named.`);
  }
  const captured = address.captureId === undefined ? undefined : session.captureById(address.captureId).windowId;
  return { ...named, window_id: named.window_id ?? captured };
}

/** In the background, desktop scope means the window that is at the point, or that has the focus. */
async function windowOnDesktop(context: Context, address: Address): Promise<WindowAddress> {
  const { backend, deadline } = context;
  const [point] = await screenPoints(context, address, undefined);
  const window = point
    ? await backend.windowAt(point, deadline)
    : (await backend.windows({}, deadline)).find(({ focused }) => focused);
  if (window) return { window_id: window.id };
  throw new DriverError(
    "background_unavailable",
    `No app's window ${point ? "is at that point" : "has the focus"}. Pass delivery_mode "foreground" to reach the desktop itself.`,
    { escalation: { target: "foreground", reason: "route_unavailable" } },
  );
}

async function resolveWindow(context: Context, address: Address): Promise<Pick<Target, "window" | "family">> {
  if (address.window) return findWindow(context, impliedWindow(context, address, address.window), "input");
  if (address.mode === "foreground") return { window: undefined, family: [] };
  return findWindow(context, await windowOnDesktop(context, address), "input");
}

/** Waits until no earlier action is using the same app. A session's actions join the queue in the order of its calls. */
async function takeTurn(
  context: Context,
  address: Address,
): Promise<[Pick<Target, "window" | "family"> | undefined, () => void]> {
  const { turns, session, deadline } = context;
  const nextOfSession = await turns.enter([session], deadline);
  try {
    const found = await resolveWindow(context, address);
    const keys: unknown[] = found.window ? [found.window.pid ?? `window ${found.window.id}`] : [];
    if (address.mode === "foreground") keys.push(PERSONS_DEVICES);
    const stillFresh = !turns.isBusy(keys);
    const turn = turns.enter(keys, deadline);
    nextOfSession();
    return [stillFresh ? found : undefined, await turn];
  } finally {
    nextOfSession();
  }
}

/** Runs an action on what `address` means at the moment when its turn comes. */
export async function perform(
  context: Context,
  address: Address,
  run: (action: Action) => Promise<Outcome>,
): Promise<Outcome> {
  const [found, endTurn] = await takeTurn(context, address);
  let action: Action | undefined;
  try {
    const { window, family } = found ?? (await resolveWindow(context, address));
    const points = await screenPoints(context, address, window);
    const element = window && (await findElement(context, window, address));
    action = new Action(context, address, { window, family, element, points });
    return await run(action);
  } catch (error) {
    throw action?.sent ? DriverError.from(error).afterSending() : error;
  } finally {
    if (action?.sent && address.captureId !== undefined) context.session.spendCapture(address.captureId);
    endTurn();
  }
}
