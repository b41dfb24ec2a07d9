import { z } from "zod";
import type { WindowInfo } from "../model/backend.js";
import { comparable, quote } from "../model/text.js";
import { windowArgs } from "./addressing.js";
import { args, defineTool } from "./tool.js";

export const bounds = z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() });

const listed = z.object({
  window_id: z.int(),
  pid: z.int().nullable(),
  app_name: z.string(),
  title: z.string(),
  bounds,
  is_on_screen: z.boolean(),
  z_index: z.int(),
  minimized: z.boolean(),
  off_space: z.boolean(),
  focused: z.boolean(),
});

export function describeWindow(window: WindowInfo): string {
  const { id, pid, appName, title, bounds } = window;
  const states = [
    window.focused && "focused",
    window.minimized && "minimised",
    window.offSpace && "on another workspace",
  ];
  const where = `${bounds.width}x${bounds.height} at (${bounds.x}, ${bounds.y})`;
  return [
    `window_id ${id} ${quote(title, 200)}`,
    `app ${quote(appName, 80)}`,
    `pid ${pid ?? "unknown"}`,
    where,
    ...states,
  ]
    .filter(Boolean)
    .join(", ");
}

export const list_windows = defineTool({
  description: "Lists the apps' windows, front first.",
  readOnly: true,
  input: args({
    pid: windowArgs.pid.describe("Only this process's."),
    app: z.string().optional().describe("Only those of apps whose name contains this, in any case."),
    on_screen_only: z.boolean().default(false).describe("Leaves out those that are minimised or on another workspace."),
  }),
  output: z.object({ windows: z.array(listed) }),
  async run({ pid, app = "", on_screen_only }, call) {
    const all = await call.inSession(({ backend, deadline }) => backend.windows({ pid }, deadline));
    const windows = all
      .filter(({ appName, onScreen }) => comparable(appName).includes(comparable(app)) && (onScreen || !on_screen_only))
      .reverse();
    return {
      text: windows.map((window) => `- ${describeWindow(window)}`).join("\n") || "No windows.",
      structured: {
        windows: windows.map((window) => ({
          window_id: window.id,
          pid: window.pid ?? null,
          app_name: window.appName,
          title: window.title,
          bounds: window.bounds,
          is_on_screen: window.onScreen,
          z_index: window.zIndex,
          minimized: window.minimized,
          off_space: window.offSpace,
          focused: window.focused,
        })),
      },
    };
  },
});
