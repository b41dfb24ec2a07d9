import type { Check } from "../../model/backend.js";
import type { Deadline } from "../../model/deadline.js";
import { DriverError } from "../../model/errors.js";
import type { AccessibilityBus } from "./atspi/bus.js";
import { surveyDevices } from "./input/seats.js";
import { native } from "./native.js";
import type { Display } from "./x11/display.js";
import { windowManager } from "./x11/windows.js";
import type { X11Desktop } from "./x11-desktop.js";

type Finding = Omit<Check, "name">;

/** The messages of the errors that can arise here already say what to do. */
async function check(name: string, look: () => Promise<Finding>, severity: Check["status"] = "failed"): Promise<Check> {
  try {
    return { name, ...(await look()) };
  } catch (error) {
    return { name, status: severity, detail: DriverError.from(error).message };
  }
}

async function extensions(display: Display, names: string[], detail: string): Promise<Finding> {
  const replies = await Promise.all(
    names.map((name) => display.ask<{ present: number }>((done) => display.client.QueryExtension(name, done))),
  );
  const missing = names.filter((_, index) => !replies[index]?.present);
  if (missing.length === 0) return { status: "ok", detail };
  const remedy = `Start the X server with ${missing.map((name) => `+extension ${name}`).join(" ")}.`;
  return { status: "degraded", detail: `The X server lacks ${missing.join(" and ")}.`, remedy };
}

async function describeDisplay(display: Display, env: NodeJS.ProcessEnv): Promise<Finding> {
  const { width, height } = await display.screen();
  const detail = `X11 on ${display.address.display}, ${width}x${height}`;
  if (!env.WAYLAND_DISPLAY) return { status: "ok", detail };
  return {
    status: "degraded",
    detail: `${detail}, inside a Wayland session: only XWayland windows are seen, and input to them is untested.`,
    remedy: "Log in to an Xorg session, or use `secondseat desktop -- COMMAND`.",
  };
}

async function describeWindowManager(display: Display): Promise<Finding> {
  const manager = await windowManager(display);
  return { status: "ok", detail: manager ? await display.text(manager, "_NET_WM_NAME") : "none" };
}

async function describeInput({ display, seats }: X11Desktop): Promise<Finding> {
  const found = await extensions(
    display,
    ["XInputExtension", "XTEST", "XKEYBOARD", "SHAPE"],
    "An XI2 seat for each session, fed by XTEST.",
  );
  if (found.status !== "ok") return found;
  const [kind, devices] = await Promise.all([seats.backgroundKind(), surveyDevices(display)]);
  if (devices.seats > 0 && devices.realKeyboard) {
    return {
      status: "degraded",
      detail: "This display has seats, so its own keyboard cannot type in Chromium or Electron apps.",
      remedy: "Save your work, end the programs that use them, and run `secondseat remove-seats`.",
    };
  }
  if (kind === "own") return found;
  return {
    status: "degraded",
    detail:
      "No seat is made here, as it would stop a person typing in Chromium and Electron apps. Clicks borrow their " +
      "pointer, an open menu holds their devices, and keys do not reach GTK4 or unknown toolkits.",
    remedy: 'Use a private desktop, or where nobody types in such apps, Driver.create({ seat: "xtest" }).',
  };
}

async function describeStatus(bus: AccessibilityBus, deadline: Deadline): Promise<Finding> {
  if (await bus.isEnabled(deadline)) return { status: "ok", detail: "Apps are told to expose their trees." };
  return {
    status: "degraded",
    detail: "Accessibility is off, so Chromium, Electron and some Qt apps expose no tree. GTK apps do.",
    remedy: "Start those apps with ACCESSIBILITY_ENABLED=1 and QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1.",
  };
}

/** Looks at everything and changes nothing: no seat is made. */
export async function probe(
  env: NodeJS.ProcessEnv,
  openDesktop: () => Promise<X11Desktop>,
  openBus: () => Promise<AccessibilityBus>,
  deadline: Deadline,
): Promise<Check[]> {
  const onDisplay = (look: (display: Display) => Promise<Finding>) => async (): Promise<Finding> =>
    deadline.race(look((await openDesktop()).display));
  const checks = [
    await check("addon", async () => native() && { status: "ok", detail: `linux-${process.arch}` }),
    await check(
      "display",
      onDisplay((display) => describeDisplay(display, env)),
    ),
  ];
  if (checks.some(({ status }) => status === "failed")) return checks;

  checks.push(
    await check("window manager", onDisplay(describeWindowManager)),
    await check("background input", async () => deadline.race(describeInput(await openDesktop()))),
    await check(
      "window capture",
      onDisplay((display) => extensions(display, ["Composite", "DAMAGE"], "Covered windows too")),
    ),
    await check("accessibility bus", async () => ({ status: "ok", detail: (await openBus()).address })),
  );
  if (checks.at(-1)?.status !== "ok") return checks;
  return [
    ...checks,
    await check("accessibility setting", async () => describeStatus(await openBus(), deadline), "degraded"),
  ];
}
