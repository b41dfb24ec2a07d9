import type { ScreenPoint, ScreenRect } from "../../../model/geometry.js";
import type { Toolkit } from "../toolkits.js";
import type { X11Window } from "../x11/windows.js";
import type { Extents } from "./flat-tree.js";

/** How a toolkit's extents become screen coordinates: scaled, then moved. */
export interface Placement {
  scale: number;
  origin: ScreenPoint;
}

/** Borders and padding that a toolkit may leave out of a window's own extents, in its units. */
const SIZE_TOLERANCE = 12;
/** Hidden nodes are reported far off the screen. */
const SENTINEL = -16_384;

interface Fit {
  rect: ScreenRect;
  scale: number;
}

/**
 * Which of a window's rectangles its node describes, and at what scale. Toolkits differ on whether decorations and
 * shadows count, and on a scaled display most report logical pixels.
 */
export function fit(extents: Extents, rects: ScreenRect[]): Fit | undefined {
  const fits = rects.map((rect) => {
    const scale = Math.max(1, Math.round((rect.width / extents.width) * 4) / 4);
    const misfit = Math.max(
      Math.abs(rect.width / scale - extents.width),
      Math.abs(rect.height / scale - extents.height),
    );
    return { rect, scale, misfit };
  });
  return fits.filter(({ misfit }) => misfit <= SIZE_TOLERANCE).sort((a, b) => a.misfit - b.misfit)[0];
}

export function rectsOf(window: X11Window): ScreenRect[] {
  return [window.bounds, window.surface, window.decorated];
}

/** The placement that puts a node with these extents in the middle of `rect`, as its border is the same all round. */
export function anchor(extents: Extents, { rect, scale }: Fit): Placement {
  const x = rect.x + (rect.width - extents.width * scale) / 2 - extents.x * scale;
  const y = rect.y + (rect.height - extents.height * scale) / 2 - extents.y * scale;
  return { scale, origin: { x: Math.round(x), y: Math.round(y) } };
}

/**
 * GTK4 reports (0, 0) as every widget's place on the screen, so its window coordinates are read instead and moved
 * to where the X server says that the window's content is.
 */
export function placementOf(window: X11Window, own: Extents, toolkit: Toolkit): Placement {
  if (!toolkit.windowCoordinates) return { scale: fit(own, rectsOf(window))?.scale ?? 1, origin: { x: 0, y: 0 } };
  const fitted = fit(own, [window.bounds, window.surface]);
  return fitted ? anchor(own, fitted) : { scale: 1, origin: { x: window.bounds.x, y: window.bounds.y } };
}

/** A popover's X window is larger than its node by at most this much of arrow and shadow, in the toolkit's units. */
const POPOVER_MARGIN = 64;

/** How much larger the X window is than a node. Undefined where the node cannot be that popover. */
export function popoverMisfit(extents: Extents, popup: ScreenRect, scale: number): number | undefined {
  const margins = [popup.width / scale - extents.width, popup.height / scale - extents.height];
  return margins.every((margin) => margin >= 0 && margin <= POPOVER_MARGIN) ? Math.hypot(...margins) : undefined;
}

export function place({ x, y, width, height }: Extents, { scale, origin }: Placement): ScreenRect | undefined {
  if (x < SENTINEL || y < SENTINEL || width <= 1 || height <= 1) return undefined;
  const scaled = (length: number): number => Math.round(length * scale);
  return { x: origin.x + scaled(x), y: origin.y + scaled(y), width: scaled(width), height: scaled(height) };
}

export function unplace(point: ScreenPoint, { scale, origin }: Placement): [x: number, y: number] {
  return [Math.floor((point.x - origin.x) / scale), Math.floor((point.y - origin.y) / scale)];
}
