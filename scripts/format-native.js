// Formats the addon's C++, or with --check only reports what it would change. Versions of clang-format disagree.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";

const files = readdirSync("native", { recursive: true })
  .filter((file) => /\.(cc|hh)$/.test(file))
  .map((file) => `native/${file}`);
const mode = process.argv.includes("--check") ? ["--dry-run", "--Werror"] : ["-i"];
const { status, error } = spawnSync("clang-format-14", [...mode, ...files], { stdio: "inherit" });
if (error) console.log("C++ formatting: skipped, because clang-format-14 is not installed.");
process.exit(error ? 0 : status);
