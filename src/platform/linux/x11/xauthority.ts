import { readFile } from "node:fs/promises";
import { homedir, hostname } from "node:os";
import { join } from "node:path";

export const COOKIE_SCHEME = "MIT-MAGIC-COOKIE-1";
const FAMILY_LOCAL = 256;

interface Entry {
  family: number;
  /** Address, display number, scheme and cookie. */
  fields: Buffer[];
}

function* entriesOf(file: Buffer): Generator<Entry> {
  let at = 0;
  const number = (): number => {
    at += 2;
    return at <= file.length ? file.readUInt16BE(at - 2) : 0;
  };
  const field = (): Buffer => {
    const length = number();
    at += length;
    return file.subarray(at - length, at);
  };
  while (at < file.length) yield { family: number(), fields: [field(), field(), field(), field()] };
}

/**
 * The cookie for a display, or nothing. The X libraries look only at this process's own environment, and a driver
 * may be given another.
 */
export async function findCookie(env: NodeJS.ProcessEnv, displayNumber: string): Promise<Buffer> {
  const path = env.XAUTHORITY || join(env.HOME ?? homedir(), ".Xauthority");
  const file = await readFile(path).catch(() => Buffer.alloc(0));
  const usable = [...entriesOf(file)].filter(
    ({ fields: [, number, scheme] }) =>
      String(scheme) === COOKIE_SCHEME && ["", displayNumber].includes(String(number)),
  );
  const ours = usable.find(
    ({ family, fields: [address] }) => family !== FAMILY_LOCAL || String(address) === hostname(),
  );
  return ours?.fields[3] ?? Buffer.alloc(0);
}
