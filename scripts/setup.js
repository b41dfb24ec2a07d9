// Makes a fresh clone ready for one job, and does nothing that is already done: node scripts/setup.js demo|bench|test
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { install, PACKAGES } from "./system-packages.js";

const job = process.argv[2] ?? "test";
const modified = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Shows a step's output only if it fails. */
function run(what, command, ...args) {
  console.log(what);
  const { status, stdout, stderr, error } = spawnSync(command, args, { encoding: "utf8", maxBuffer: Infinity });
  if (status === 0) return;
  console.error(error ?? stdout + stderr);
  process.exit(1);
}

function installNpmPackages(folder) {
  if (modified(`${folder}/node_modules/.package-lock.json`) >= modified(`${folder}/package-lock.json`)) return;
  run(
    `Installing npm packages in ${folder}/node_modules`,
    "npm",
    "ci",
    "--ignore-scripts",
    "--include=dev",
    "--prefix",
    folder,
  );
}

if (process.platform !== "linux") throw new Error("secondseat runs on Linux.");
install(PACKAGES[job]);
installNpmPackages(".");
if (job === "bench") installNpmPackages("bench");
run("Building the addon", "npm", "run", "compile:native", "--", "--parallel", String(availableParallelism()));
run("Compiling TypeScript", "npm", "run", "compile");
