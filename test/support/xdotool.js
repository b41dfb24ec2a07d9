import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** Sends input through the desktop's core XTEST devices, as its one real mouse and keyboard would. */
export async function xdotool(desktop, ...args) {
  await promisify(execFile)("xdotool", args.map(String), { env: desktop.env });
}
