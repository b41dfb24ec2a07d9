import type { Deadline } from "../../../model/deadline.js";
import { DriverError } from "../../../model/errors.js";
import type { ScreenRect } from "../../../model/geometry.js";
import type { BusObject } from "../native.js";
import type { Toolkit } from "../toolkits.js";
import type { X11Window } from "../x11/windows.js";
import { App, findPeer, rethrowRead } from "./app.js";
import type { AccessibilityBus } from "./bus.js";
import type { Handle } from "./elements.js";
import type { AtspiNode } from "./flat-tree.js";
import { fit, rectsOf } from "./placement.js";

/** An X window, and the accessible object that is proven to be the same window. */
export interface Binding {
  app: App;
  frame: BusObject;
  /** Whether the toolkit has been asked to build its tree. */
  woken: boolean;
  /** Where to look first for the focus. */
  lastFocused?: Handle;
}

const POSITION_TOLERANCE = 8;

function isAt({ extents }: AtspiNode, rects: ScreenRect[]): boolean {
  const { rect, scale = 1 } = fit(extents, rects) ?? {};
  return !!rect && Math.hypot(extents.x * scale - rect.x, extents.y * scale - rect.y) <= POSITION_TOLERANCE * scale;
}

/**
 * The node that is this window, among the top-level nodes of its process. Nothing links the two directly, so it must
 * have the window's size, and agree with it on more of title and position than any other node does.
 */
export function matchWindow(window: X11Window, nodes: AtspiNode[]): AtspiNode | undefined {
  const rects = rectsOf(window);
  const scored = nodes.map((node) => {
    const titled = node.name === window.title;
    // Sizes disagree while a window is being resized, and the title will do where there is no other to confuse it with.
    const plausible = fit(node.extents, rects) !== undefined || (titled && nodes.length === 1);
    return { node, score: plausible ? 1 + (titled ? 2 : 0) + (isAt(node, rects) ? 1 : 0) : 0 };
  });
  const [best, next] = scored.sort((a, b) => b.score - a.score);
  const proven = best && best.score > (next?.score ?? 0) && (best.score > 1 || best.node.name === "");
  return proven ? best.node : undefined;
}

/** The top-level nodes that are the window's open menus. */
export function matchPopups(window: X11Window, nodes: AtspiNode[]): AtspiNode[] {
  return window.popups.flatMap(({ bounds }) => nodes.find((node) => isAt(node, [bounds])) ?? []);
}

export async function bind(
  bus: AccessibilityBus,
  window: X11Window,
  toolkit: Promise<Toolkit>,
  deadline: Deadline,
): Promise<Binding> {
  const names = window.pid === undefined ? [] : await bus.appsOf(window.pid, deadline).catch(rethrowRead);
  if (names.length === 0) {
    throw new DriverError(
      "accessibility_unavailable",
      `The app is not on the accessibility bus. ${(await toolkit).treeRemedy}`,
    );
  }
  // A process may register more than once, for instance when it loads two toolkits.
  const found = await Promise.all(
    names.map(async (name) => {
      const peer = await findPeer(bus, name, deadline);
      const app = new App(bus, name, await toolkit, peer);
      return (await app.topLevels(deadline)).map((node) => ({ app, node }));
    }),
  );
  const node = matchWindow(
    window,
    found.flat().map(({ node }) => node),
  );
  const app = found.flat().find((candidate) => candidate.node === node)?.app;
  if (node && app) return { app, frame: node.object, woken: false };
  throw new DriverError(
    "accessibility_unavailable",
    "None of the app's trees can be proven to be this window's. Use a screenshot and pixel coordinates.",
  );
}
