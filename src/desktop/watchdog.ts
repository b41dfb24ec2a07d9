// A program, one for each desktop. Its owner writes the desktop's inventory to standard input, a line at each change.
// The input ends when the owner closes the desktop or dies, in whatever way, and the desktop is then torn down.
import { createInterface } from "node:readline";
import { type Inventory, tearDown } from "./teardown.js";

// A service manager signals the owner and the watchdog together. The watchdog has to outlast the owner.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => {});

let inventory: Inventory | undefined;
for await (const line of createInterface({ input: process.stdin })) {
  try {
    inventory = JSON.parse(line) as Inventory;
  } catch {
    // The owner died in the middle of a line. The line before still holds.
  }
}
if (inventory && (await tearDown(inventory)).length > 0) process.exitCode = 1;
