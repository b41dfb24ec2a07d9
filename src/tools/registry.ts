import type { z } from "zod";
import * as actions from "./actions.js";
import { list_windows } from "./list-windows.js";
import { get_desktop_state } from "./screenshot.js";
import { end_session, start_session } from "./sessions.js";
import { get_window_state } from "./window-state.js";

export const TOOLS = { list_windows, get_window_state, get_desktop_state, ...actions, start_session, end_session };

export type ToolName = keyof typeof TOOLS;
export type ToolArguments<Name extends ToolName> = z.input<(typeof TOOLS)[Name]["input"]>;
export type ToolOutput<Name extends ToolName> = z.output<(typeof TOOLS)[Name]["output"]>;
