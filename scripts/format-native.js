// Formats the addon's C++ with clang-format, or with --check only reports what it would change.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";

const files = readdirSync("native", { recursive: true })
  .filter((file) => /\.(cc|hh)$/.test(file))
  .map((file) => `native/${file}`);
const mode = process.argv.includes("--check") ? ["--dry-run", "--Werror"] : ["-i"];
const { status, error } = spawnSync("clang-format", [...mode, ...files], { stdio: "inherit" });
if (error) throw new Error("clang-format is missing. Run `npm run setup`.", { cause: error });
process.exit(status);
