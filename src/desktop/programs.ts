import { accessSync, constants, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { DriverError } from "../model/errors.js";
import type { WindowManager } from "./options.js";
import { installedServices } from "./services.js";

export interface MissingProgram {
  program: string;
  debianPackage: string;
}

function isInstalled(program: string): boolean {
  return (process.env.PATH ?? "/usr/bin:/bin").split(delimiter).some((directory) => {
    const path = join(directory, program);
    try {
      accessSync(path, constants.X_OK);
      return statSync(path).isFile();
    } catch {
      return false;
    }
  });
}

/** What a private desktop with this window manager needs and this machine lacks. */
export function missingPrograms(windowManager: WindowManager = "openbox"): MissingProgram[] {
  // Helpers that the bus starts live in a different directory on each distribution; their service files do not.
  const services = installedServices();
  const needs: [program: string, debianPackage: string, present: boolean][] = [
    ["Xvfb", "xvfb", isInstalled("Xvfb")],
    ["dbus-daemon", "dbus", isInstalled("dbus-daemon")],
    ["dbus-send", "dbus", isInstalled("dbus-send")],
    ["at-spi-bus-launcher", "at-spi2-core", services.has("org.a11y.Bus.service")],
  ];
  if (windowManager !== "none") needs.push([windowManager, windowManager, isInstalled(windowManager)]);
  if (windowManager === "xfwm4") needs.push(["xfconfd", "xfconf", services.has("org.xfce.Xfconf.service")]);
  return needs.filter(([, , present]) => !present).map(([program, debianPackage]) => ({ program, debianPackage }));
}

export function installCommand(missing: MissingProgram[]): string {
  return `sudo apt-get install ${[...new Set(missing.map(({ debianPackage }) => debianPackage))].join(" ")}`;
}

export function requirePrograms(windowManager: WindowManager): void {
  const missing = missingPrograms(windowManager);
  if (missing.length === 0) return;
  const programs = missing.map(({ program }) => program).join(", ");
  throw new DriverError(
    "not_installed",
    `A private desktop needs ${programs}. On Debian or Ubuntu: ${installCommand(missing)}`,
  );
}
