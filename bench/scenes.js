// What is on the desktop while a case runs. open() gives { pid, windowId, close }.
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { launch } from "../test/support/apps.js";
import { connect, until } from "../test/support/x-connection.js";

async function windowOf(server, pid) {
  const list = await server.property(server.root, "_NET_CLIENT_LIST");
  for (let offset = 0; offset < list.length; offset += 4) {
    const window = list.readUInt32LE(offset);
    const owner = await server.property(window, "_NET_WM_PID");
    if (owner.length > 0 && owner.readUInt32LE(0) === pid) return window;
  }
}

async function openProgram(desktop, program, args, rect) {
  const child = desktop.spawn(program, args, { stdio: "ignore" });
  await once(child, "spawn");
  const exited = once(child, "exit");
  const server = await connect(desktop);
  try {
    const windowId = await until(`the window of ${program}`, () => windowOf(server, child.pid));
    await server.place(windowId, rect);
    const close = async () => {
      child.kill("SIGKILL");
      await exited;
    };
    return { pid: child.pid, windowId, close };
  } finally {
    server.close();
  }
}

/** `landmark` is the label of an element that a tree must have for the read to count. */
const form = (name, toolkit, options) => ({
  name,
  landmark: "Save",
  open: (desktop, where) => launch(desktop, toolkit, { ...options, ...where }),
});

export const mousepad = {
  name: "Mousepad",
  landmark: "File",
  open(desktop, where = { x: 40, y: 40 }) {
    const file = join(desktop.env.TMPDIR, "notes.txt");
    const line = (_, index) => `${index + 1}. The quick brown fox jumps over the lazy dog.\n`;
    writeFileSync(file, Array.from({ length: 20 }, line).join(""));
    return openProgram(desktop, "mousepad", [file], where);
  },
};

export const widgetFactory = {
  name: "gtk3-widget-factory",
  landmark: "Page 2",
  open: (desktop) => openProgram(desktop, "gtk3-widget-factory", [], { x: 0, y: 0 }),
};

export const gtk3 = form("GTK3 form", "gtk3");
export const gtk3Large = { ...form("GTK3 form with 200 controls", "gtk3", { controls: 200 }), landmark: "Control 200" };
export const gtk4 = form("GTK4 form", "gtk4");
export const qt = form("Qt form", "qt");
export const chromium = {
  ...form("Chromium page", "chromium"),
  // Ubuntu has no such package.
  missing: !process.env.PATH.split(delimiter).some((folder) => existsSync(join(folder, "chromium"))),
};

export const busyDesktop = {
  name: "three windows",
  async open(desktop) {
    const apps = [
      await widgetFactory.open(desktop),
      await mousepad.open(desktop, { x: 30, y: 300 }),
      await gtk3.open(desktop, { x: 640, y: 210 }),
    ];
    const server = await connect(desktop);
    let shifts = 0;
    return {
      shift: () => server.place(apps[0].windowId, { x: ++shifts % 20, y: shifts % 20 }),
      close: () => Promise.all([server.close(), ...apps.map((app) => app.close())]),
    };
  },
};
