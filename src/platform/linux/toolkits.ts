import { readFile } from "node:fs/promises";
import type { WalkQuirks } from "./native.js";

/** What one toolkit can be trusted with. The delays stand in for events that it does not send. */
export interface Toolkit extends WalkQuirks {
  name: string;
  /** Matches a file that its processes map. */
  library?: RegExp;
  /** What to do when one of its windows has no tree. */
  treeRemedy: string;

  /** The rows of a closed list claim to be showing, and the current tab or row claims the focus. */
  itemsOverclaim: boolean;
  /** Each open menu is a window of its own. */
  menusAreWindows: boolean;
  /** Its screen coordinates are wrong, so window coordinates are read and moved. */
  windowCoordinates: boolean;
  /** Its `GetAccessibleAtPoint` finds what a pointer would hit. */
  hitTests: boolean;
  /** It stops updating its tree while its window is covered, unless the window is kept in a pixmap of its own. */
  sleepsWhenCovered: boolean;
  /** It builds its tree only once somebody asks for attributes. */
  needsWaking: boolean;
  /** Its EditableText interface, where it lists one, is implemented. */
  writesText: boolean;
  /** The unit of text offsets, and of the length given to `InsertText`. */
  offsets: "code_points" | "utf16";
  insertLength: "bytes" | "utf16";
  /** It converts the offsets of a selection from UTF-16 twice. */
  convertsSelectionTwice: boolean;
  /** `GrabFocus` works, and does not raise the window. */
  grabsFocusQuietly: boolean;

  /**
   * Whether it takes posted keys. "always" is for those that mishandle a seat's: Qt decodes them with the person's
   * modifier state, Tk drops one that comes past the window manager's shortcuts, and Chromium hears one keyboard.
   */
  postKeys: "never" | "without_seat" | "always";
  /** It ignores every master keyboard but the newest, the person's included. */
  hearsOneKeyboard: boolean;
  /** It ignores posted focus events, and shows its focus only while a keyboard is really on it. */
  needsRealFocus: boolean;
  /** Its text fields take Ctrl+Shift+U and a hexadecimal number. */
  hexEntry: boolean;
  /** Its menus take hold of the person's pointer whichever pointer opened them. */
  menusGrabPointer: boolean;
  /** It refuses a selection request in order with its other events, which serves where it answers no ping. */
  selectionBarrier: boolean;
  /** How far one wheel notch scrolls an area of this length, in pixels. */
  notchPixels(length: number): number;

  /** A button's accessibility action fires this long after it is asked for. */
  pressMs: number;
  /** Input takes effect in another process, and shows in the tree within this time of the barrier. */
  remoteEffectMs: number;
  /** A menu that a click opens is showing within this time of the barrier. */
  menuMs: number;
  /** A scroll shows in the tree within this time. */
  scrollMs: number;
  /** A change is drawn within this time. */
  paintMs: number;
  /** Two clicks this close together are a double click. */
  doubleClickMs: number;
  /** Where the app offers no barrier at all, the time allowed for it to handle one burst of input. */
  blindMs: number;
}

const UNKNOWN: Toolkit = {
  name: "unknown",
  treeRemedy: "Use a screenshot and pixel coordinates.",
  bulkProperties: false,
  bulkActionNames: false,
  marksShowing: true,
  everyParentClips: false,
  genericNames: false,
  revealsMaskedText: false,
  itemsOverclaim: false,
  menusAreWindows: false,
  windowCoordinates: false,
  hitTests: false,
  sleepsWhenCovered: false,
  needsWaking: false,
  writesText: true,
  offsets: "code_points",
  insertLength: "bytes",
  convertsSelectionTwice: false,
  grabsFocusQuietly: false,
  postKeys: "never",
  hearsOneKeyboard: false,
  needsRealFocus: false,
  hexEntry: false,
  menusGrabPointer: false,
  selectionBarrier: false,
  notchPixels: () => 50,
  pressMs: 0,
  remoteEffectMs: 0,
  menuMs: 0,
  scrollMs: 0,
  paintMs: 34,
  doubleClickMs: 500,
  blindMs: 50,
};

const GTK3: Toolkit = {
  ...UNKNOWN,
  name: "gtk3",
  library: /\/libgtk-3\.so/,
  treeRemedy: "Start the app without NO_AT_BRIDGE, once the accessibility bus is running.",
  bulkProperties: true,
  bulkActionNames: true,
  menusAreWindows: true,
  hexEntry: true,
  postKeys: "without_seat",
  notchPixels: (length) => length ** (2 / 3),
  paintMs: 17,
  doubleClickMs: 400,
};

/** In the order of matching: a browser or a Qt app may load GTK as well, for its theme. */
const TOOLKITS: readonly Toolkit[] = [
  {
    ...UNKNOWN,
    name: "chromium",
    library: /\/(resources|chrome_100_percent)\.pak/,
    treeRemedy: "Start the app with ACCESSIBILITY_ENABLED=1 in its environment.",
    bulkProperties: true,
    hitTests: true,
    sleepsWhenCovered: true,
    needsWaking: true,
    postKeys: "always",
    hearsOneKeyboard: true,
    writesText: false,
    convertsSelectionTwice: true,
    grabsFocusQuietly: true,
    hexEntry: true,
    menusGrabPointer: true,
    notchPixels: () => 120,
    remoteEffectMs: 200,
    menuMs: 400,
    scrollMs: 700, // 200 of animation, and then it reports new places at most every 500.
    paintMs: 50,
  },
  {
    ...UNKNOWN,
    name: "qt",
    library: /\/libQt[56]Gui\.so/,
    treeRemedy: "Start the app with QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1 in its environment.",
    bulkProperties: false, // GetAll crashes Qt 5.
    bulkActionNames: true,
    marksShowing: false,
    everyParentClips: true,
    itemsOverclaim: true,
    menusAreWindows: true,
    hitTests: true,
    offsets: "utf16",
    insertLength: "utf16",
    grabsFocusQuietly: true,
    postKeys: "always",
    menusGrabPointer: true,
    notchPixels: () => 60,
    pressMs: 115,
    paintMs: 6,
    doubleClickMs: 400,
  },
  {
    ...GTK3,
    name: "gtk4",
    library: /\/libgtk-4\.so/,
    treeRemedy: "Start the app without GTK_A11Y=none, once the accessibility bus is running.",
    marksShowing: false,
    postKeys: "never",
    needsRealFocus: true,
    genericNames: true,
    revealsMaskedText: true,
    windowCoordinates: true,
    hitTests: true,
    pressMs: 260,
    menuMs: 50,
  },
  GTK3,
  {
    ...UNKNOWN,
    name: "tk",
    library: /\/libtk\d[^/]*\.so/,
    treeRemedy: "Tk has no accessibility tree. Use a screenshot and pixel coordinates.",
    postKeys: "always",
    selectionBarrier: true,
    paintMs: 6,
  },
];

/** Asks the kernel and not the app, which may be hung or have no accessibility at all. */
export async function toolkitOfProcess(pid: number | undefined): Promise<Toolkit> {
  // Another user's process, or one on another machine, has no map to read.
  const maps = await readFile(`/proc/${pid}/maps`, "latin1").catch(() => "");
  return TOOLKITS.find(({ library }) => library?.test(maps)) ?? UNKNOWN;
}
