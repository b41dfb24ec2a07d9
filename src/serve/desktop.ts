import { parseArgs } from "node:util";
import type { WindowManager } from "../desktop/options.js";
import { runOnDesktop } from "../desktop/run.js";
import { DriverError } from "../model/errors.js";

export function desktop(args: string[]): Promise<number> {
  const options = { size: { type: "string", default: "1280x800" }, wm: { type: "string" } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [, width, height] = /^\s*(\d+)\s*[x×]\s*(\d+)\s*$/i.exec(values.size) ?? [];
  if (!width) throw new DriverError("invalid_arguments", "--size must be like 1280x800.");
  const [command = "", ...rest] = positionals;
  const windowManager = values.wm as WindowManager | undefined;
  return runOnDesktop(command, rest, { width: Number(width), height: Number(height), windowManager });
}
