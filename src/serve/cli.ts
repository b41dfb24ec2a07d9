#!/usr/bin/env node
import { createRequire } from "node:module";
import { DriverError, hasCode } from "../model/errors.js";
import { didYouMean } from "../model/suggest.js";
import { quote } from "../model/text.js";

interface Command {
  usage: string;
  description: string;
  /** Each is loaded only when it is run. Returns the exit code. */
  run(args: string[]): Promise<number>;
}

const USAGE_ERROR = 2;

const COMMANDS = new Map<string, Command>(
  Object.entries({
    doctor: {
      usage: "[--json]",
      description: "Says what works here, and the remedy for what does not. Exits with 1 if something failed.",
      run: async (args) => (await import("./doctor.js")).doctor(args),
    },
    desktop: {
      usage: "[--size 1280x800] [--wm openbox|xfwm4|none] -- COMMAND [ARGUMENT...]",
      description: "Runs a command on a private headless desktop, and exits with its exit code.",
      run: async (args) => (await import("./desktop.js")).desktop(args),
    },
    "remove-seats": {
      usage: "",
      description: "Removes the seats that nobody is using from the X server. GTK3 apps and mutter can crash on that.",
      run: async (args) => (await import("./seats.js")).removeSeats(args),
    },
  } satisfies Record<string, Command>),
);

function help(names: Iterable<string>): string {
  const entry = (name: string): string =>
    `secondseat ${name} ${COMMANDS.get(name)?.usage}`.trimEnd().concat(`\n    ${COMMANDS.get(name)?.description}`);
  return [...names].map(entry).join("\n");
}

async function main([name = "--help", ...args]: string[]): Promise<number> {
  const asksForHelp = (word: string | undefined): boolean => ["help", "--help", "-h"].includes(word ?? "");
  if (name === "--version") {
    console.log(createRequire(import.meta.url)("../../package.json").version);
    return 0;
  }
  const command = COMMANDS.get(name);
  if (asksForHelp(name) || (command && asksForHelp(args[0]))) {
    console.log(help(command ? [name] : COMMANDS.keys()));
    return 0;
  }
  if (command) return command.run(args);
  const hint = didYouMean(name, COMMANDS.keys()) || " See secondseat --help.";
  throw new DriverError("invalid_arguments", `There is no command ${quote(name, 40)}.${hint}`);
}

try {
  process.exitCode = await main(process.argv.slice(2));
} catch (error) {
  const misused = hasCode(error, "invalid_arguments") || String(Object(error).code).startsWith("ERR_PARSE_ARGS");
  console.error(`secondseat: ${DriverError.from(error).message}`);
  process.exitCode = misused ? USAGE_ERROR : 1;
}
