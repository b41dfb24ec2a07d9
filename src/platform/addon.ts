import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { DriverError } from "../model/errors.js";

const DEBIAN_PACKAGES: Record<string, string> = {
  "libdbus-1.so.3": "libdbus-1-3",
  "libxcb.so.1": "libxcb1",
  "libxkbcommon.so.0": "libxkbcommon0",
};

/** Loaded on first use, so that importing the package cannot fail for want of a system library. */
export function loadAddon<Addon>(): Addon {
  try {
    const load: (folder: string) => Addon = createRequire(import.meta.url)("node-gyp-build");
    return load(fileURLToPath(new URL("../..", import.meta.url)));
  } catch (cause) {
    const reason = DriverError.from(cause).message.split("\n")[0] ?? "";
    const library = /(lib\S+): cannot open/.exec(reason)?.[1];
    const remedy = library
      ? `Install the package that has it${DEBIAN_PACKAGES[library] ? `: sudo apt-get install ${DEBIAN_PACKAGES[library]}` : "."}`
      : "Build it for this machine by installing secondseat from its git repository.";
    throw new DriverError("not_installed", `The native addon did not load (${reason}). ${remedy}`, { cause });
  }
}
