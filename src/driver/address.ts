import type { DeliveryMode, WindowInfo } from "../model/backend.js";
import type { Element, ElementDetail } from "../model/elements.js";
import { DriverError } from "../model/errors.js";
import { contains, type ImagePoint, type ScreenPoint, sameSize, toScreen } from "../model/geometry.js";
import { LIMITS, TIMES } from "../model/limits.js";
import { didYouMean } from "../model/suggest.js";
import { comparable, quote } from "../model/text.js";
import type { Context } from "./context.js";
import { identity, nameOf, toRows } from "./rows.js";
import type { Capture } from "./session.js";
import type { WindowAddress } from "./windows.js";

export interface ElementQuery {
  role?: string;
  name?: string;
  nth?: number;
}

/** Where an action goes, with the tools' many spellings reduced to one. */
export interface Address {
  mode: DeliveryMode;
  /** Undefined for desktop scope. */
  window: WindowAddress | undefined;
  element?: { token: string } | ElementQuery;
  /** Pixels of a screenshot: of the desktop, or else of the window. */
  points: ImagePoint[];
  desktopPixels: boolean;
  captureId?: string;
}

function captureFor({ session }: Context, address: Address, windowId: number | undefined): Capture {
  const shown = address.desktopPixels ? undefined : windowId;
  const capture =
    address.captureId === undefined ? session.latestCapture(shown) : session.captureById(address.captureId);
  if (capture.windowId === shown) return capture;
  const what = capture.windowId === undefined ? "the desktop" : `window ${capture.windowId}`;
  throw new DriverError("capture_target_mismatch", `That capture shows ${what}, which is not what the call addresses.`);
}

/** The points on the screen as it is now. A window may have moved since its screenshot, but not changed size. */
export async function screenPoints(
  context: Context,
  address: Address,
  window: WindowInfo | undefined,
): Promise<ScreenPoint[]> {
  if (address.points.length === 0) return [];
  const capture = captureFor(context, address, window?.id);
  const area = window && !address.desktopPixels ? window.bounds : await context.backend.screen(context.deadline);
  if (!sameSize(area, capture.area)) {
    throw new DriverError("stale_geometry", "What the screenshot shows has changed size since. Take a new one.");
  }
  return address.points.map((point) => {
    const { width, height } = capture.image;
    const where = `(${point.x}, ${point.y})`;
    if (!contains({ x: 0, y: 0, width, height }, point)) {
      throw new DriverError("point_outside_window", `${where} is outside the ${width}x${height} screenshot.`);
    }
    const onScreen = toScreen(point, capture.image, area);
    if (!window || [window, ...window.popups].some(({ bounds }) => contains(bounds, onScreen))) return onScreen;
    throw new DriverError("point_outside_window", `${where} of the desktop is not inside window ${window.id}.`);
  });
}

function hasRole({ role, roleClass }: Element, wanted: string): boolean {
  const plain = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, "");
  return plain(role) === plain(wanted) || plain(roleClass) === plain(wanted);
}

function select(elements: Element[], { role, name, nth }: ElementQuery, complete: boolean): Element {
  const wanted = [role, name === undefined ? undefined : quote(name, 80)].filter(Boolean).join(" ");
  const ofRole = elements.filter((element) => role === undefined || hasRole(element, role));
  const named = ofRole.filter(({ label }) => name === undefined || comparable(label) === comparable(name));
  // A field and the caption beside it have the same name, and it is the field that is meant.
  const controls = named.filter(({ roleClass }) => roleClass !== "text" && roleClass !== "group");
  const matches = controls.length > 0 ? controls : named;
  if (matches.length > 1 && nth === undefined) {
    const candidates = matches.slice(0, 10).map(({ role, label }, nth) => ({ nth, role, label: label.slice(0, 80) }));
    const listed = matches.slice(0, 10).map((element, nth) => `${nth}: ${nameOf(element)}`);
    const message = `${matches.length} elements match ${wanted} (${listed.join("; ")}). Pass nth, or an element_token.`;
    throw new DriverError("ambiguous_element_target", message, { candidates });
  }
  const match = matches[nth ?? 0];
  if (match) return match;
  const hint =
    matches.length > 0
      ? ` There are ${matches.length}, and nth counts from 0.`
      : ofRole.length > 0
        ? didYouMean(
            name ?? "",
            ofRole.map(({ label }) => label),
          )
        : didYouMean(
            role ?? "",
            elements.map(({ roleClass }) => roleClass),
          );
  const partly = complete ? "" : " The window is too large to be searched in full.";
  throw new DriverError("element_not_found", `No element matches ${wanted}.${hint}${partly}`);
}

async function search({ backend, deadline }: Context, window: WindowInfo, query: ElementQuery): Promise<Element> {
  const options = {
    reachScrolledAway: true,
    maxDepth: LIMITS.depth,
    maxText: LIMITS.labelCharacters,
    budgetMs: TIMES.searchMs,
  };
  const { elements, cut } = await backend.tree(window, options, deadline);
  // In a tree that lacks some part for no reason of its own, one match does not show that there is no other.
  if (cut === "timeout")
    throw new DriverError("timeout", "The window could not be searched in time. Use an element_token.");
  return select(
    toRows(elements).map(({ element }) => element),
    query,
    cut === undefined,
  );
}

/** The addressed element as it is now, provided that it is still what it was when it was read. */
export async function findElement(
  context: Context,
  window: WindowInfo,
  address: Address,
): Promise<ElementDetail | undefined> {
  const { element } = address;
  if (!element) return undefined;
  const was =
    "token" in element
      ? context.session.resolveToken(element.token).row.element
      : await search(context, window, element);
  const now = await context.backend.read(window, was, context.deadline);
  if (now && identity(now) === identity(was)) return now;
  const change = now ? `is now ${nameOf(now)}` : "is gone";
  throw new DriverError("stale_element_token", `The ${nameOf(was)} ${change}. Read the window again.`);
}
