import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installedServices } from "./services.js";
import type { Startup } from "./startup.js";

/** The daemon's built-in limits suit a system bus. A stock session bus raises these too. */
const LIMITS = {
  max_incoming_bytes: 1_000_000_000,
  max_outgoing_bytes: 1_000_000_000,
  max_completed_connections: 100_000,
  max_connections_per_user: 100_000,
  max_match_rules_per_connection: 50_000,
  max_replies_per_connection: 50_000,
};

function configuration(socket: string, serviceDirectory: string): string {
  const limits = Object.entries(LIMITS).map(([name, value]) => `<limit name="${name}">${value}</limit>`);
  return `<busconfig>
  <type>session</type>
  <keep_umask/>
  <listen>unix:path=${socket}</listen>
  <auth>EXTERNAL</auth>
  <servicedir>${serviceDirectory}</servicedir>
  <policy context="default">
    <allow send_destination="*" eavesdrop="true"/>
    <allow eavesdrop="true"/>
    <allow own="*"/>
  </policy>
  ${limits.join("\n  ")}
</busconfig>
`;
}

/** Starts the session bus and adds its address to the desktop's environment. What it activates inherits DISPLAY. */
export async function startSessionBus(startup: Startup): Promise<void> {
  const { directory, env } = startup.supervisor;
  const serviceDirectory = join(directory, "services");
  mkdirSync(serviceDirectory);
  for (const [name, path] of installedServices()) symlinkSync(path, join(serviceDirectory, name));
  const file = join(directory, "session.conf");
  writeFileSync(file, configuration(join(directory, "run", "bus"), serviceDirectory));

  const args = [`--config-file=${file}`, "--nofork", "--nosyslog", "--print-address=3"];
  env.DBUS_SESSION_BUS_ADDRESS = await startup.serveAndRead("dbus-daemon", args);
}

/** Has the session bus start the accessibility bus and its registry, and turns accessibility on there. */
export async function startAccessibility(startup: Startup): Promise<void> {
  const call = (what: string, args: string[]): Promise<string> =>
    startup.run(what, "dbus-send", ["--print-reply=literal", ...args]);
  const launcher = ["--session", "--dest=org.a11y.Bus", "/org/a11y/bus"];

  // The launcher sets AT_SPI_BUS on the root window before it answers. Qt 5 looks there.
  const address = await call("the accessibility bus", [...launcher, "org.a11y.Bus.GetAddress"]);
  await Promise.all([
    call("the accessibility bus", [
      ...launcher,
      "org.freedesktop.DBus.Properties.Set",
      "string:org.a11y.Status",
      "string:IsEnabled",
      "variant:boolean:true",
    ]),
    call("the accessibility registry", [
      `--bus=${address}`,
      "--dest=org.a11y.atspi.Registry",
      "/org/a11y/atspi/accessible/root",
      "org.a11y.atspi.Accessible.GetChildren",
    ]),
  ]);
}
