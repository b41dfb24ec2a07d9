import { randomBytes } from "node:crypto";
import { renameSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import type { Settings } from "./options.js";
import type { Startup } from "./startup.js";

export interface XServer {
  display: string;
  /** In the form that the `x11` package takes. */
  auth: { name: string; data: string };
}

const AUTH_NAME = "MIT-MAGIC-COOKIE-1";
const FAMILY_LOCAL = 0x100;
const FAMILY_WILD = 0xffff;

function uint16(value: number): Buffer {
  return Buffer.of(value >> 8, value & 0xff);
}

/** The wildcard entry survives a change of host name. The local one is for clients that do not know wildcards. */
function writeAuthority(path: string, displayNumber: string, cookie: Buffer): void {
  const fields = [Buffer.from(hostname()), Buffer.from(displayNumber), Buffer.from(AUTH_NAME), cookie];
  const entry = fields.flatMap((field) => [uint16(field.length), field]);
  const entries = [FAMILY_LOCAL, FAMILY_WILD].flatMap((family) => [uint16(family), ...entry]);
  // A server that found the file empty would let every local user in, so it is replaced whole.
  writeFileSync(`${path}.new`, Buffer.concat(entries), { mode: 0o600 });
  renameSync(`${path}.new`, path);
}

/** Starts Xvfb on a free display, and adds DISPLAY and XAUTHORITY to the desktop's environment. */
export async function startXServer(startup: Startup, { width, height }: Settings): Promise<XServer> {
  const { supervisor } = startup;
  const authority = join(supervisor.directory, "Xauthority");
  const cookie = randomBytes(16);
  writeAuthority(authority, "", cookie);

  const screen = ["-screen", "0", `${width}x${height}x24`, "-dpi", "96", "-s", "0"];
  const access = ["-auth", authority, "-nolisten", "tcp"];
  const number = await startup.serveAndRead("Xvfb", ["-displayfd", "3", "-noreset", ...access, ...screen]);
  supervisor.ownSocket(`/tmp/.X11-unix/X${number}`);
  writeAuthority(authority, number, cookie);

  const display = `:${number}`;
  Object.assign(supervisor.env, { DISPLAY: display, XAUTHORITY: authority });
  return { display, auth: { name: AUTH_NAME, data: cookie.toString("latin1") } };
}
