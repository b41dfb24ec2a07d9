import { parseArgs } from "node:util";
import { Deadline } from "../model/deadline.js";
import { TIMES } from "../model/limits.js";
import { LinuxBackend } from "../platform/linux/backend.js";

export async function removeSeats(args: string[]): Promise<number> {
  parseArgs({ args });
  const backend = new LinuxBackend({ env: process.env, seat: "none" });
  try {
    const removed = await Deadline.run(TIMES.callMs, (deadline) => backend.removeIdleSeats(deadline));
    console.log(`Removed ${removed} idle ${removed === 1 ? "seat" : "seats"}.`);
    return 0;
  } finally {
    await backend.close();
  }
}
