import { z } from "zod";
import type { Screenshot } from "../driver/observe.js";
import type { Row } from "../driver/rows.js";
import { ROLE_CLASSES } from "../model/elements.js";
import { type ImageRect, type ScreenRect, toImage } from "../model/geometry.js";
import { LIMITS } from "../model/limits.js";
import { clip } from "../model/text.js";

const box = z.object({ x: z.number(), y: z.number(), w: z.number(), h: z.number() });

export const elementOutput = z.object({
  element_index: z.int(),
  element_token: z.string(),
  role: z.string(),
  role_class: z.enum(ROLE_CLASSES),
  label: z.string(),
  value: z.string().optional(),
  description: z.string().optional(),
  enabled: z.boolean(),
  /** Also true for a checked element. */
  selected: z.boolean(),
  checked: z.boolean().optional(),
  expanded: z.boolean().optional(),
  focused: z.boolean(),
  editable: z.boolean(),
  scrolled_away: z.literal(true).optional(),
  text_truncated: z.literal(true).optional(),
  actions: z.array(z.string()),
  frame: box.optional(),
  screenshot_frame: box.optional(),
  parent_index: z.int().nullable(),
  depth: z.int(),
});

export type ElementOutput = z.output<typeof elementOutput>;

function toBox({ x, y, width, height }: ScreenRect | ImageRect): z.output<typeof box> {
  return { x, y, w: width, h: height };
}

export function toElementOutput(
  { element, index, parent, depth }: Row,
  snapshotId: string,
  shot: Screenshot | undefined,
): ElementOutput {
  const { label, description, value, checked, expanded, frame, scrolledAway } = element;
  const output: ElementOutput = {
    element_index: index,
    element_token: `${snapshotId}:${index}`,
    role: element.role,
    role_class: element.roleClass,
    label: clip(label, LIMITS.labelCharacters),
    enabled: element.enabled,
    selected: element.selected === true || checked === true,
    focused: element.focused,
    editable: element.editable,
    actions: element.actions,
    parent_index: parent?.index ?? null,
    depth,
  };
  if (value !== undefined) output.value = value;
  if (description) output.description = clip(description, LIMITS.labelCharacters);
  if (checked !== undefined) output.checked = checked;
  if (expanded !== undefined) output.expanded = expanded;
  if (scrolledAway) output.scrolled_away = true;
  if (element.textCut || Math.max(label.length, description.length) > LIMITS.labelCharacters)
    output.text_truncated = true;
  if (frame) output.frame = toBox(frame);
  // What is scrolled away is not in the picture, and a click at its coordinates would hit something else.
  if (frame && shot && !scrolledAway) output.screenshot_frame = toBox(toImage(frame, shot.image, shot.area));
  return output;
}
