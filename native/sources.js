// The one description of the addon's build. binding.gyp and CMakeLists.txt both ask it:
//   node native/sources.js sources|libraries|includes OS
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, isAbsolute } from "node:path";

const [, , question, os] = process.argv;

const sourcesIn = (folder) =>
  readdirSync(new URL(folder, import.meta.url), { recursive: true })
    .filter((file) => file.endsWith(".cc"))
    .map((file) => `native/${folder}/${file}`)
    .sort();

const pkgConfig = (...args) => execFileSync("pkg-config", args, { encoding: "utf8" }).trim();

/** Few desktops have every xcb extension library, so they are linked in wherever the distribution has an archive. */
function xcbExtension(name) {
  const archive = `libxcb-${name}.a`;
  const found = execFileSync(process.env.CXX ?? "c++", [`-print-file-name=${archive}`], { encoding: "utf8" });
  return isAbsolute(found) ? `-l:${archive}` : `-lxcb-${name}`;
}

const systems = {
  linux: {
    includes: () =>
      pkgConfig("--cflags-only-I", "dbus-1")
        .replaceAll(/(^| )-I/g, "$1")
        .split(" "),
    libraries: () => [
      ...["xinput", "xtest", "xkb", "composite", "damage", "xfixes", "shape", "shm"].map(xcbExtension),
      "-lxcb",
      "-lxkbcommon",
      "-ldbus-1",
      "-Wl,--exclude-libs,ALL",
      // A thread that is still waiting on a hung X server may outlive the worker that loaded the addon.
      "-Wl,-z,nodelete",
    ],
  },
};

const answers = {
  sources: () => [...sourcesIn("core"), ...sourcesIn(os)],
  libraries: () => systems[os].libraries(),
  includes: () => [dirname(createRequire(import.meta.url).resolve("node-addon-api")), ...systems[os].includes()],
};

if (!systems[os]) throw new Error(`secondseat has no native back end for ${os}`);
console.log(
  answers[question]()
    .map((word) => JSON.stringify(word))
    .join(" "),
);
