import { readdirSync } from "node:fs";
import { join } from "node:path";

/**
 * Services that the private bus never starts. Toolkits ask for them at launch, and with no login session behind
 * them they stall for the bus's 25 s timeout, prompt for a password, mount file systems or index the home directory.
 */
const WITHHELD = /portal|gvfs|org\.gtk\.vfs|systemd1|secret|keyring|kwallet|tracker|localsearch|ibus|fcitx/i;

export function systemDataDirectories(): string[] {
  return (process.env.XDG_DATA_DIRS || "/usr/local/share:/usr/share").split(":").filter(Boolean);
}

function filesIn(directory: string): string[] {
  try {
    return readdirSync(directory);
  } catch {
    return [];
  }
}

/** The session services that the private bus may start: each service file's path, by its file name. */
export function installedServices(): Map<string, string> {
  const services = new Map<string, string>();
  for (const base of [...systemDataDirectories(), "/usr/share"]) {
    const directory = join(base, "dbus-1", "services");
    for (const name of filesIn(directory)) {
      if (name.endsWith(".service") && !WITHHELD.test(name) && !services.has(name)) {
        services.set(name, join(directory, name));
      }
    }
  }
  return services;
}
