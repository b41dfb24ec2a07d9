import { z } from "zod";
import type { Address } from "../driver/address.js";
import { DriverError } from "../model/errors.js";
import type { ImagePoint } from "../model/geometry.js";

const id = z.int().min(1).max(Number.MAX_SAFE_INTEGER);

export const windowArgs = {
  pid: id.optional().describe("The process. Enough by itself where it has one window."),
  window_id: id.optional().describe("The window, from list_windows. Enough by itself."),
};

export const elementArgs = {
  element_token: z.string().optional().describe("`<snapshot_id>:<row>` from get_window_state. It implies the window."),
  element_index: z.int().min(0).optional().describe("A row of the snapshot named by snapshot_id."),
  snapshot_id: z.string().optional().describe("The snapshot that element_index counts in."),
  role: z.string().trim().min(1).optional().describe("Finds the element afresh by its role or role_class."),
  name: z.string().optional().describe("Finds the element afresh by its whole label. Case and spacing do not count."),
  nth: z.int().min(0).optional().describe("Which of several matches of role and name, from 0."),
};

export const modeArgs = {
  delivery_mode: z
    .enum(["background", "foreground"])
    .default("background")
    .describe("`foreground` activates the window and uses the person's devices, then gives focus and pointer back."),
};

export const scopeArgs = {
  scope: z
    .enum(["window", "desktop"])
    .optional()
    .describe("`desktop` names no window, and takes pixels of get_desktop_state."),
  target: z
    .strictObject({ kind: z.enum(["window", "desktop"]), ...windowArgs, display_id: z.literal("primary").optional() })
    .optional()
    .describe("`{ kind, pid, window_id }`: another way to write scope, pid and window_id."),
  coordinate_frame: z
    .enum(["window", "desktop"])
    .optional()
    .describe("`desktop` takes pixels of get_desktop_state for a window that is named."),
  capture_id: z.string().optional().describe("Ties the coordinates to one screenshot, once, in place of the latest."),
};

const pointArgs = {
  x: z.number().optional().describe("Pixels from the left of this session's latest screenshot of the window."),
  y: z.number().optional().describe("Pixels from its top."),
};

/** Every way to say where an action goes. */
export const addressArgs = { ...windowArgs, ...elementArgs, ...pointArgs, ...scopeArgs, ...modeArgs };

type Given = Partial<z.output<z.ZodObject<typeof addressArgs>>>;

const invalid = (message: string): DriverError => new DriverError("invalid_arguments", message);
const conflict = (message: string): DriverError => new DriverError("conflicting_element_target", message);

function agreed<T>(name: string, direct: T | undefined, inTarget: T | undefined): T | undefined {
  if (direct !== undefined && inTarget !== undefined && direct !== inTarget)
    throw invalid(`target and ${name} disagree.`);
  return direct ?? inTarget;
}

function elementOf({ element_token, element_index, snapshot_id, role, name, nth }: Given): Address["element"] {
  const searched = role !== undefined || name !== undefined;
  if ((element_index === undefined) !== (snapshot_id === undefined))
    throw invalid("element_index and snapshot_id go together.");
  if (nth !== undefined && !searched) throw invalid("nth needs role or name.");
  const indexed = snapshot_id === undefined ? undefined : `${snapshot_id}:${element_index}`;
  const token = element_token ?? indexed;
  if ((token !== undefined && searched) || (indexed ?? token) !== token)
    throw conflict("Address the element in one way only.");
  if (token !== undefined) return { token };
  return searched ? { role, name, nth } : undefined;
}

function pointsOf({ x, y }: Given): ImagePoint[] {
  if (x !== undefined && y !== undefined) return [{ x, y }];
  if (x !== undefined || y !== undefined) throw invalid("x and y go together.");
  return [];
}

/** Checks that the arguments make one address between them. No argument is ever ignored. */
export function toAddress(given: Given, points = pointsOf(given)): Address {
  const { target, capture_id: captureId, delivery_mode: mode = "background" } = given;
  const window = {
    pid: agreed("pid", given.pid, target?.pid),
    window_id: agreed("window_id", given.window_id, target?.window_id),
  };
  const element = elementOf(given);
  const named = window.pid !== undefined || window.window_id !== undefined;
  if (element && points.length > 0) throw conflict("Give an element or coordinates, not both.");
  if (captureId !== undefined && points.length === 0) throw invalid("capture_id needs coordinates.");

  if (agreed("scope", given.scope, target?.kind) === "desktop") {
    if (named || element)
      throw invalid('Desktop scope takes no window or element. For a window, use coordinate_frame "desktop".');
    if (given.coordinate_frame === "window") throw invalid('Desktop scope cannot have coordinate_frame "window".');
    return { mode, window: undefined, points, desktopPixels: true, captureId };
  }
  if (!named && points.length > 0 && captureId === undefined) {
    throw new DriverError("desktop_coordinate_scope_required", 'Coordinates need a window_id, or scope "desktop".');
  }
  return { mode, window, element, points, desktopPixels: given.coordinate_frame === "desktop", captureId };
}
