import type { WindowInfo } from "../model/backend.js";
import { DriverError, hasCode } from "../model/errors.js";
import { fitWithin, type ScreenRect, type Size } from "../model/geometry.js";
import { LIMITS } from "../model/limits.js";
import type { Context } from "./context.js";
import { continueIndices, differences } from "./diff.js";
import { lineOf, matching, type Row, toRows } from "./rows.js";
import type { Snapshot } from "./session.js";

export interface ReadOptions {
  query: string | undefined;
  since: string | undefined;
  full: boolean;
  maxElements: number | undefined;
  maxDepth: number | undefined;
  budgetMs: number;
}

export const CUT_REASONS = ["max_elements", "max_depth", "max_bytes", "timeout", "too_many_nodes"] as const;

/** A window's rows, not yet given to the session: a read that fails elsewhere must not cost it its tokens. */
export interface Reading {
  rows: Row[];
  total: number;
  scrolledAway: number;
  cut: (typeof CUT_REASONS)[number] | undefined;
}

export interface Screenshot {
  png: Buffer;
  area: ScreenRect;
  image: Size;
}

/** How many rows fit in `bytes` as text. */
function countWithin(rows: Row[], bytes: number): number {
  let left = bytes;
  const over = rows.findIndex((row) => {
    left -= Buffer.byteLength(lineOf(row)) + 1;
    return left < 0;
  });
  return over < 0 ? rows.length : over;
}

export async function readRows(
  { backend, deadline }: Context,
  window: WindowInfo,
  options: ReadOptions,
): Promise<Reading> {
  const { query, full, budgetMs, maxDepth = LIMITS.depth } = options;
  const { maxElements = full ? LIMITS.elementsInFull : LIMITS.elements } = options;
  const maxText = full ? LIMITS.valueCharactersInFull : LIMITS.valueCharacters;
  const reachScrolledAway = full || query !== undefined;
  const tree = await backend.tree(window, { reachScrolledAway, maxDepth: LIMITS.depth, maxText, budgetMs }, deadline);

  const all = toRows(tree.elements);
  const shallow = all.filter(({ depth }) => depth <= maxDepth);
  const wanted = query === undefined ? shallow : matching(shallow, query);
  const counted = wanted.slice(0, maxElements);
  const rows = counted.slice(0, countWithin(counted, full ? LIMITS.treeBytesInFull : LIMITS.treeBytes));
  const reasons: [boolean, Reading["cut"]][] = [
    [tree.cut === "timeout", "timeout"],
    [rows.length < counted.length, "max_bytes"],
    [counted.length < wanted.length, "max_elements"],
    [tree.cut === "nodes", "too_many_nodes"],
    [tree.cut === "depth" || shallow.length < all.length, "max_depth"],
  ];
  return { rows, total: all.length, scrolledAway: tree.scrolledAway, cut: reasons.find(([applies]) => applies)?.[1] };
}

/** Makes the rows the session's current snapshot of the window. `changes` is undefined without a baseline. */
export function takeSnapshot(
  { session }: Context,
  window: WindowInfo,
  { rows, total }: Reading,
  { query, since, full, maxElements, maxDepth }: ReadOptions,
): { snapshot: Snapshot; superseded: string[]; changes: string[] | undefined } {
  const view = JSON.stringify([query, full, maxElements, maxDepth]);
  const baseline = since === undefined ? undefined : session.baseline(since, window.id, view);
  const nextIndex = baseline ? continueIndices(rows, baseline) : total;
  const added = session.addSnapshot({ windowId: window.id, pid: window.pid, view, rows, nextIndex });
  return { ...added, changes: baseline && differences(rows, baseline) };
}

/** `edge` caps the long side. Without it the image is kept to what models take unscaled; 0 is the original size. */
export function imageSize(area: Size, edge: number | undefined): Size {
  return edge === undefined
    ? fitWithin(area, LIMITS.imageEdge, LIMITS.imagePixels)
    : fitWithin(area, edge || Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY);
}

export async function shootWindow(
  { backend, deadline }: Context,
  window: WindowInfo,
  image: Size,
): Promise<Screenshot> {
  if (window.minimized || window.offSpace) {
    const where = window.minimized ? "minimised" : "on another workspace";
    throw new DriverError("px_capture_unavailable", `The window is ${where}, so it has no pixels to capture.`);
  }
  return { png: await backend.capture(window, image, deadline), area: window.bounds, image };
}

export async function shootScreen({ backend, deadline }: Context, edge: number): Promise<Screenshot> {
  const area = await backend.screen(deadline);
  const image = imageSize(area, edge);
  return { png: await backend.capture(area, image, deadline), area, image };
}

/** A tree and a screenshot at once. Either may be unavailable, provided that the other is not. */
export async function together(
  reading: Promise<Reading> | undefined,
  screenshot: Promise<Screenshot> | undefined,
): Promise<{ reading?: Reading; screenshot?: Screenshot; missing?: DriverError }> {
  let missing: DriverError | undefined;
  const tolerate = (error: unknown): undefined => {
    if (!hasCode(error, "accessibility_unavailable", "px_capture_unavailable")) throw error;
    missing ??= error;
  };
  const parts = await Promise.all([reading?.catch(tolerate), screenshot?.catch(tolerate)]);
  if (missing && !parts[0] && !parts[1]) throw missing;
  return { reading: parts[0], screenshot: parts[1], missing };
}
