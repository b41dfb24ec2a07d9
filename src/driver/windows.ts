import type { WindowInfo } from "../model/backend.js";
import { DriverError } from "../model/errors.js";
import { quote } from "../model/text.js";
import type { Context } from "./context.js";

export interface WindowAddress {
  pid?: number;
  window_id?: number;
}

/** A window, among the other windows of its app. */
export interface FoundWindow {
  window: WindowInfo;
  family: WindowInfo[];
}

function area({ bounds }: WindowInfo): number {
  return bounds.width * bounds.height;
}

/** For reading, any reasonable choice will do, as the reply names it. Input must not go to a guess. */
function pick(family: WindowInfo[], purpose: "read" | "input"): WindowInfo | undefined {
  const open = family.filter(({ id }) => !family.some(({ blocks }) => blocks === id));
  const showing = open.filter(({ onScreen }) => onScreen);
  const candidates = showing.length > 0 ? showing : open;
  if (candidates.length <= 1) return candidates[0];
  if (purpose === "read") {
    const preferred = candidates.find(({ popups }) => popups.length > 0) ?? candidates.find(({ focused }) => focused);
    return preferred ?? candidates.reduce((largest, window) => (area(window) >= area(largest) ? window : largest));
  }
  const listed = candidates.map(({ id, title }) => `${id} ${quote(title, 80)}`).join(", ");
  throw new DriverError("ambiguous_window_target", `The process has several windows: ${listed}. Pass window_id.`, {
    candidates: candidates.map(({ id, title }) => ({ window_id: id, title })),
  });
}

export async function findWindow(
  context: Context,
  { pid, window_id }: WindowAddress,
  purpose: "read" | "input",
): Promise<FoundWindow> {
  if (pid === undefined && window_id === undefined) {
    throw new DriverError("invalid_arguments", "Name a window with window_id or pid, from list_windows.");
  }
  const family = await context.backend.windows({ pid, windowId: window_id }, context.deadline);
  const window = window_id === undefined ? pick(family, purpose) : family.find(({ id }) => id === window_id);
  if (!window) {
    throw window_id === undefined
      ? new DriverError("window_target_not_found", `Process ${pid} has no window. list_windows shows those that do.`)
      : new DriverError(
          "window_id_not_found",
          `There is no window ${window_id}; it may have closed. See list_windows.`,
        );
  }
  if (pid !== undefined && window.pid !== pid) {
    throw new DriverError("window_target_not_found", `Window ${window.id} does not belong to process ${pid}.`);
  }
  return window_id === undefined ? findWindow(context, { window_id: window.id }, purpose) : { window, family };
}
