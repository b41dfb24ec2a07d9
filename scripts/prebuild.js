// Builds the addon from binding.gyp into prebuilds/, which is what the package ships.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { BUILD, notInstalled } from "./system-packages.js";

const missing = notInstalled(BUILD.filter((name) => name.endsWith("-dev"))) ?? [];
if (missing.length > 0) {
  console.error(`secondseat's addon cannot be built yet. Run: sudo apt-get install ${BUILD.join(" ")}`);
  process.exit(1);
}

// Node-API is the same in every version, so this Node's own headers will do and nothing has to be downloaded.
const prefix = dirname(dirname(process.execPath));
const headers = existsSync(join(prefix, "include/node/node_api.h")) ? { npm_config_nodedir: prefix } : {};
execFileSync("prebuildify", ["--napi", "--strip", "--target", process.versions.node], {
  // `npm pack --json` needs standard output to itself.
  stdio: ["ignore", process.stderr, process.stderr],
  env: { JOBS: "max", ...headers, ...process.env },
});
