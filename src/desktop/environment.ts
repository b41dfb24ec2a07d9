import { homedir } from "node:os";
import { join } from "node:path";
import { systemDataDirectories } from "./services.js";

export type Environment = Record<string, string>;

/** Variables that point at the outer desktop, or that change how toolkits draw, scale or take input. */
const OUTER_PREFIXES =
  /^(AT_SPI|CLUTTER|DBUS_(SESSION|STARTER)|DCONF|DESKTOP|FCITX|GDK|GDM|GIO_LAUNCHED|GNOME|GSK|GTK\d?|HYPRLAND|IBUS|KDE|QT\d?|WAYLAND|XCURSOR|XDG|XKB_DEFAULT)_/;
const OUTER_NAMES = new Set([
  "DISPLAY",
  "GDMSESSION",
  "GLFW_IM_MODULE",
  "I3SOCK",
  "ICEAUTHORITY",
  "INPUT_METHOD",
  "NO_AT_BRIDGE",
  "SDL_IM_MODULE",
  "SESSION_MANAGER",
  "SWAYSOCK",
  "UBUNTU_MENUPROXY",
  "WINDOWID",
  "WINDOWPATH",
  "XAUTHORITY",
  "XENVIRONMENT",
  "XMODIFIERS",
]);
/** These match a prefix above, but only say where software is installed. */
const SEARCH_PATHS = /^(GDK_PIXBUF_MODULE(_FILE|DIR)|QT_(QPA_PLATFORM_)?PLUGIN_PATH)$/;

const TOOLKIT_SETTINGS: Environment = {
  // Use X11, and draw without a GPU.
  XDG_SESSION_TYPE: "x11",
  GDK_BACKEND: "x11",
  GSK_RENDERER: "cairo",
  QT_QPA_PLATFORM: "xcb",
  SDL_VIDEODRIVER: "x11",
  MOZ_ENABLE_WAYLAND: "0",
  ELECTRON_OZONE_PLATFORM_HINT: "x11",
  // Publish accessibility trees: Chromium, Firefox, Qt. GTK needs nothing.
  ACCESSIBILITY_ENABLED: "1",
  GNOME_ACCESSIBILITY: "1",
  QT_LINUX_ACCESSIBILITY_ALWAYS_ON: "1",
  // Ask for no portal, no gvfs and no dconf.
  GTK_USE_PORTAL: "0",
  GIO_USE_VFS: "local",
  GIO_USE_VOLUME_MONITOR: "unix",
  GSETTINGS_BACKEND: "memory",
};

/** The variables that name a private directory, with that directory's path under `root`. */
export function privateDirectories(root: string): Environment {
  return {
    XDG_RUNTIME_DIR: join(root, "run"),
    XDG_CONFIG_HOME: join(root, "config"),
    XDG_CACHE_HOME: join(root, "cache"),
    XDG_STATE_HOME: join(root, "state"),
    XDG_DATA_HOME: join(root, "data"),
    TMPDIR: join(root, "tmp"),
  };
}

function isOuter(name: string): boolean {
  return OUTER_NAMES.has(name) || (OUTER_PREFIXES.test(name) && !SEARCH_PATHS.test(name));
}

function utf8Locale({ LC_ALL, LC_CTYPE, LANG }: Environment): Environment {
  if (/utf-?8/i.test(LC_ALL || LC_CTYPE || LANG || "")) return {};
  if (LC_ALL) return { LC_ALL: "C.UTF-8" };
  return LC_CTYPE ? { LC_CTYPE: "C.UTF-8" } : { LANG: "C.UTF-8" };
}

/** This process's environment, cut off from the outer desktop. The display and the bus are added as they start. */
export function baseEnvironment(root: string): Environment {
  const inherited: Environment = {};
  for (const [name, value] of Object.entries(process.env)) {
    if (value !== undefined && !isOuter(name)) inherited[name] = value;
  }
  // The user's own launchers and icons are still found, though nothing is written beside them.
  const userData = process.env.XDG_DATA_HOME || join(homedir(), ".local", "share");
  return {
    ...inherited,
    ...utf8Locale(inherited),
    ...TOOLKIT_SETTINGS,
    ...privateDirectories(root),
    XDG_DATA_DIRS: [userData, ...systemDataDirectories()].join(":"),
  };
}
