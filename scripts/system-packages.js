// The Debian and Ubuntu packages behind each job, and their installation.
import { execFileSync, spawnSync } from "node:child_process";

const XCB = [
  "xinput-dev",
  "xtest0-dev",
  "xkb-dev",
  "composite0-dev",
  "damage0-dev",
  "xfixes0-dev",
  "shape0-dev",
  "shm0-dev",
];

export const BUILD = [
  "g++",
  "make",
  "pkg-config",
  "python3",
  "libdbus-1-dev",
  "libxkbcommon-dev",
  ...XCB.map((name) => `libxcb-${name}`),
];

const DEMO = [
  ...BUILD,
  ...["cmake", "xvfb", "dbus", "at-spi2-core", "openbox", "xdotool"],
  ...["python3-gi", "python3-gi-cairo", "gir1.2-gtk-3.0", "adwaita-icon-theme", "fonts-dejavu-core"],
  ...["fonts-wqy-microhei", "fonts-noto-color-emoji"],
];

const APPS = [...DEMO, "gir1.2-gtk-4.0", "python3-pyqt5", "mousepad", "gtk-3-examples", "chromium"];

export const PACKAGES = {
  demo: DEMO,
  bench: [...APPS, "imagemagick"],
  test: [
    ...APPS,
    "xterm",
    "xcompmgr",
    "gtk-4-examples",
    "python3-tk",
    "xfwm4",
    "xfconf",
    "xinput",
    "x11-utils",
    "x11-xkb-utils",
    "git",
    "clang-format-14",
  ],
};

/** Not every release has these as Debian packages. What needs them is then skipped, and says so. */
const WHERE_AVAILABLE = ["chromium", "clang-format-14"];

const output = (command, ...args) =>
  spawnSync(command, args, { encoding: "utf8", env: { ...process.env, LC_ALL: "C" } }).stdout;

/** Undefined on a system without dpkg. */
export function notInstalled(packages) {
  const installed = output("dpkg-query", "--show", `--showformat=\${Package} \${db:Status-Status}\n`);
  return installed ? packages.filter((name) => !`\n${installed}`.includes(`\n${name} installed\n`)) : undefined;
}

function aptGet(...args) {
  const command = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=120", ...args];
  const [program, ...rest] = process.getuid() === 0 ? command : ["sudo", ...command];
  execFileSync(program, rest, { stdio: ["inherit", "ignore", "inherit"] });
}

export function install(packages) {
  const missing = notInstalled(packages);
  if (!missing) return console.log(`This is not Debian or Ubuntu. Install the equivalents of: ${packages.join(" ")}`);
  const wanted = () =>
    missing.filter(
      (name) => !WHERE_AVAILABLE.includes(name) || /Candidate: \d/.test(output("apt-cache", "policy", name)),
    );
  if (wanted().length === 0) return;
  console.log(`Installing with apt-get${process.getuid() === 0 ? "" : ", through sudo"}: ${missing.join(" ")}`);
  aptGet("update");
  aptGet("install", "--yes", "--no-install-recommends", ...wanted());
}
