import { readFile } from "node:fs/promises";
import type { WindowInfo } from "../../../model/backend.js";
import { contains, intersection, type ScreenPoint, type ScreenRect } from "../../../model/geometry.js";
import type { AtomName, Display } from "./display.js";

export interface X11Window extends WindowInfo {
  /** The X window itself: `bounds` with any shadow that the app draws around it. */
  surface: ScreenRect;
  /** `surface` with the window manager's decorations. */
  decorated: ScreenRect;
  answersPing: boolean;
}

const ALL_DESKTOPS = 0xffffffff;
const ICONIC = 3;
const LARGEST_ID = 0x1fffffff;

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

async function popupsOf(display: Display, owner: number, topLevels: Promise<number[]>): Promise<X11Window["popups"]> {
  const passive = [display.atoms._NET_WM_WINDOW_TYPE_TOOLTIP, display.atoms._NET_WM_WINDOW_TYPE_DND];
  const candidates = (await topLevels).filter((id) => id !== owner && display.sameClient(id, owner));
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

/** What the descriptions of all windows share. It is still being asked for while they are. */
interface Desktop {
  topLevels: Promise<number[]>;
  screen: Promise<ScreenRect>;
  workspace: Promise<number[]>;
}

type Description = Omit<X11Window, "zIndex" | "focused">;

async function describe(display: Display, id: number, desktop: Desktop): Promise<Description | undefined> {
  const { atoms } = display;
  const text = (name: AtomName): Promise<string> => display.text(id, name);
  const numbers = (name: AtomName): Promise<number[]> => display.numbers(id, name);
  const [
    [title, oldTitle, names],
    [shadow, decorations, flags, protocols],
    [[icccm], [workspace], [parent], [current]],
    surface,
    state,
    pid,
    popups,
    screen,
  ] = await Promise.all([
    Promise.all([text("_NET_WM_NAME"), text("WM_NAME"), text("WM_CLASS")]),
    Promise.all([
      numbers("_GTK_FRAME_EXTENTS"),
      numbers("_NET_FRAME_EXTENTS"),
      numbers("_NET_WM_STATE"),
      numbers("WM_PROTOCOLS"),
    ]),
    Promise.all([numbers("WM_STATE"), numbers("_NET_WM_DESKTOP"), numbers("WM_TRANSIENT_FOR"), desktop.workspace]),
    display.boundsOf(id),
    display.stateOf(id),
    display.pidOf(id),
    popupsOf(display, id, desktop.topLevels),
    desktop.screen,
  ]);
  if (!surface || !state) return undefined;
  const bounds = inset(surface, shadow, 1);
  const offSpace = ![undefined, ALL_DESKTOPS, current ?? workspace].includes(workspace);
  const minimized = flags.includes(atoms._NET_WM_STATE_HIDDEN) || (icccm === ICONIC && !offSpace);
  const [instance = "", className] = names.split("\0");
  return {
    id,
    pid,
    appName: className || instance || (await processName(pid)),
    title: title || oldTitle,
    bounds,
    surface,
    decorated: inset(surface, decorations, -1),
    onScreen: state.viewable && !minimized && !offSpace && intersection(bounds, screen) !== undefined,
    minimized,
    offSpace,
    blocks: flags.includes(atoms._NET_WM_STATE_MODAL) ? parent : undefined,
    answersPing: protocols.includes(atoms._NET_WM_PING),
    popups,
  };
}

/** The app window that has the person's keyboard focus. */
export async function focusedWindow(
  display: Display,
  clients: number[] | Promise<number[]>,
): Promise<number | undefined> {
  const [{ focus }, known] = await Promise.all([display.inputFocus(), clients]);
  // Toolkits put the focus on a child of the window, and an app with one window leaves no doubt whose child.
  const suspects = known.filter((id) => display.sameClient(id, focus));
  if (suspects.includes(focus)) return focus;
  return suspects.length === 1 ? suspects[0] : (await display.ancestry(focus)).find((id) => known.includes(id));
}

/** Everything is asked at once, as each round trip to the server costs more than the questions in it. */
export async function listWindows(
  display: Display,
  { pid, windowId }: { pid?: number; windowId?: number },
): Promise<X11Window[]> {
  const desktop = {
    topLevels: display.childrenOf(display.root),
    screen: display.screen(),
    workspace: display.numbers(display.root, "_NET_CURRENT_DESKTOP"),
  };
  const listing = clientWindows(display, desktop.topLevels);
  const [clients, active, named] = await Promise.all([
    listing,
    focusedWindow(display, listing),
    windowId !== undefined && windowId <= LARGEST_ID ? describe(display, windowId, desktop) : undefined,
    desktop.screen,
    desktop.workspace,
  ]);
  const find = async (id: number): Promise<Description | undefined> => {
    if (named?.id === id) return named;
    const wanted =
      windowId === undefined
        ? pid === undefined || (await display.pidOf(id)) === pid
        : display.sameClient(id, windowId);
    return wanted ? describe(display, id, desktop) : undefined;
  };
  const found = await Promise.all(clients.map(find));
  return found.flatMap((window, zIndex) => (window ? [{ ...window, zIndex, focused: window.id === active }] : []));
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
