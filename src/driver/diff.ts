import { describe, type Row } from "./rows.js";
import type { Snapshot } from "./session.js";

/**
 * Gives each row the index that its element had in `baseline`, and new elements new indices, so that a reader who
 * sees only the differences can still address every row. Returns the next unused index.
 */
export function continueIndices(rows: Row[], baseline: Snapshot): number {
  const indices = new Map(baseline.rows.map(({ element, index }) => [element.id, index]));
  let next = baseline.nextIndex;
  for (const row of rows) row.index = indices.get(row.element.id) ?? next++;
  return next;
}

/** Lines for the rows that were added (+), changed (~) or removed (-). The indices must have been continued. */
export function differences(rows: Row[], baseline: Snapshot): string[] {
  const before = new Map(baseline.rows.map(({ element, index }) => [index, describe(element)]));
  const lines: string[] = [];
  for (const { element, index } of rows) {
    const now = describe(element);
    if (before.get(index) !== now) lines.push(`${before.has(index) ? "~" : "+"} [${index}] ${now}`);
    before.delete(index);
  }
  return [...lines, ...[...before].map(([index, was]) => `- [${index}] ${was}`)];
}
