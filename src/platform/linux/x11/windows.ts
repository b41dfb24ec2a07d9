import { readFile } from "node:fs/promises";
import type { WindowInfo } from "../../../model/backend.js";
import { contains, intersection, type ScreenPoint, type ScreenRect } from "../../../model/geometry.js";
import type { Display } from "./display.js";

export interface X11Window extends WindowInfo {
  /** The X window itself: `bounds` with any shadow that the app draws around it. */
  surface: ScreenRect;
  /** `surface` with the window manager's decorations. */
  decorated: ScreenRect;
  answersPing: boolean;
}

const ALL_DESKTOPS = 0xffffffff;
const ICONIC = 3;

function inset(rect: ScreenRect, [left = 0, right = 0, top = 0, bottom = 0]: number[], sign: 1 | -1): ScreenRect {
  const width = rect.width - sign * (left + right);
  const height = rect.height - sign * (top + bottom);
  return width > 0 && height > 0 ? { x: rect.x + sign * left, y: rect.y + sign * top, width, height } : rect;
}

async function filterAsync<T>(items: T[], test: (item: T) => Promise<unknown>): Promise<T[]> {
  const verdicts = await Promise.all(items.map(test));
  return items.filter((_, index) => verdicts[index]);
}

/** The window manager's own window, if one that follows EWMH is running. */
export async function windowManager(display: Display): Promise<number | undefined> {
  const [check] = await display.numbers(display.root, "_NET_SUPPORTING_WM_CHECK");
  return check && (await display.numbers(check, "_NET_SUPPORTING_WM_CHECK"))[0] === check ? check : undefined;
}

/** The app's window inside a frame of some older window manager, or else the top-level window itself. */
async function clientWithin(display: Display, topLevel: number): Promise<number> {
  const children = await display.childrenOf(topLevel);
  const managed = await filterAsync(children, async (child) => (await display.numbers(child, "WM_STATE")).length);
  return managed[0] ?? topLevel;
}

/** Every app's windows, back to front. */
export async function clientWindows(
  display: Display,
  topLevels: Promise<number[]> = display.childrenOf(display.root),
): Promise<number[]> {
  const [manager, managed, stacked, children] = await Promise.all([
    windowManager(display),
    display.numbers(display.root, "_NET_CLIENT_LIST"),
    display.numbers(display.root, "_NET_CLIENT_LIST_STACKING"),
    topLevels,
  ]);
  // xfwm4 brings the stacking order up to date only when it next changes it.
  if (manager) return [...new Set([...stacked.filter((id) => managed.includes(id)), ...managed])];
  const showing = await filterAsync(children, async (window) => {
    const state = await display.stateOf(window);
    return state?.viewable && !state.unmanaged;
  });
  return Promise.all(showing.map((window) => clientWithin(display, window)));
}

async function popupsOf(display: Display, owner: number, topLevels: number[]): Promise<X11Window["popups"]> {
  const passive = [display.atoms._NET_WM_WINDOW_TYPE_TOOLTIP, display.atoms._NET_WM_WINDOW_TYPE_DND];
  const candidates = topLevels.filter((id) => id !== owner && display.sameClient(id, owner));
  const popups = await Promise.all(
    candidates.map(async (id) => {
      const state = await display.stateOf(id);
      if (!state?.viewable || !state.unmanaged) return [];
      const [bounds, types, [parent = owner]] = await Promise.all([
        display.boundsOf(id),
        display.numbers(id, "_NET_WM_WINDOW_TYPE"),
        display.numbers(id, "WM_TRANSIENT_FOR"),
      ]);
      // A submenu is transient for its menu.
      const belongs = parent === owner || (await display.stateOf(parent))?.unmanaged !== false;
      const isMenu = bounds && bounds.width > 1 && bounds.height > 1 && !types.some((type) => passive.includes(type));
      return belongs && isMenu ? [{ id, bounds }] : [];
    }),
  );
  return popups.flat();
}

async function processName(pid: number | undefined): Promise<string> {
  return (await readFile(`/proc/${pid}/comm`, "utf8").catch(() => "")).trim();
}

interface Desktop {
  screen: ScreenRect;
  workspace: number | undefined;
  active: number | undefined;
  topLevels: number[];
}

async function describe(
  display: Display,
  { id, pid, zIndex }: Pick<X11Window, "id" | "pid" | "zIndex">,
  desktop: Desktop,
): Promise<X11Window[]> {
  const { atoms } = display;
  const [
    surface,
    state,
    title,
    oldTitle,
    names,
    shadow,
    decorations,
    flags,
    [icccm],
    [workspace],
    [parent],
    protocols,
    popups,
  ] = await Promise.all([
    display.boundsOf(id),
    display.stateOf(id),
    display.text(id, "_NET_WM_NAME"),
    display.text(id, "WM_NAME"),
    display.text(id, "WM_CLASS"),
    display.numbers(id, "_GTK_FRAME_EXTENTS"),
    display.numbers(id, "_NET_FRAME_EXTENTS"),
    display.numbers(id, "_NET_WM_STATE"),
    display.numbers(id, "WM_STATE"),
    display.numbers(id, "_NET_WM_DESKTOP"),
    display.numbers(id, "WM_TRANSIENT_FOR"),
    display.numbers(id, "WM_PROTOCOLS"),
    popupsOf(display, id, desktop.topLevels),
  ]);
  if (!surface || !state) return [];
  const bounds = inset(surface, shadow, 1);
  const offSpace = ![undefined, ALL_DESKTOPS, desktop.workspace ?? workspace].includes(workspace);
  const minimized = flags.includes(atoms._NET_WM_STATE_HIDDEN) || (icccm === ICONIC && !offSpace);
  const [instance = "", className] = names.split("\0");
  return [
    {
      id,
      pid,
      zIndex,
      appName: className || instance || (await processName(pid)),
      title: title || oldTitle,
      bounds,
      surface,
      decorated: inset(surface, decorations, -1),
      onScreen: state.viewable && !minimized && !offSpace && intersection(bounds, desktop.screen) !== undefined,
      minimized,
      offSpace,
      focused: id === desktop.active,
      blocks: flags.includes(atoms._NET_WM_STATE_MODAL) ? parent : undefined,
      answersPing: protocols.includes(atoms._NET_WM_PING),
      popups,
    },
  ];
}

/** The app window that has the person's keyboard focus. */
export async function focusedWindow(display: Display, clients: number[]): Promise<number | undefined> {
  const { focus } = await display.inputFocus();
  return clients.includes(focus) ? focus : (await display.ancestry(focus)).find((id) => clients.includes(id));
}

export async function listWindows(display: Display, of: { pid?: number; windowId?: number }): Promise<X11Window[]> {
  const children = display.childrenOf(display.root);
  const [clients, topLevels, screen, [workspace]] = await Promise.all([
    clientWindows(display, children),
    children,
    display.screen(),
    display.numbers(display.root, "_NET_CURRENT_DESKTOP"),
  ]);
  const [active, ...pids] = await Promise.all([
    focusedWindow(display, clients),
    ...clients.map((id) => display.pidOf(id)),
  ]);
  const all = clients.map((id, zIndex) => ({ id, zIndex, pid: pids[zIndex] }));
  const pid = of.windowId === undefined ? of.pid : all.find(({ id }) => id === of.windowId)?.pid;
  const wanted = all.filter((window) =>
    pid === undefined ? window.id === (of.windowId ?? window.id) : window.pid === pid,
  );
  const desktop = { screen, workspace, active, topLevels };
  return (await Promise.all(wanted.map((window) => describe(display, window, desktop)))).flat();
}

export async function windowAt(display: Display, point: ScreenPoint): Promise<X11Window | undefined> {
  const [windows, hit] = await Promise.all([
    listWindows(display, {}),
    display.translate(display.root, display.root, point.x, point.y),
  ]);
  const owner = windows.findLast(({ popups }) => popups.some(({ id }) => id === hit?.child));
  const under = windows.filter(({ bounds, onScreen }) => onScreen && contains(bounds, point));
  return owner ?? (await filterAsync(under, async ({ id }) => (await display.ancestry(id)).at(-1) === hit?.child))[0];
}
