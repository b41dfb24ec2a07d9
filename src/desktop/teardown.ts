import { lstatSync, rmSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { type ProcessInfo, runningProcesses, startedWithVariable } from "./processes.js";

/** Everything that one desktop owns, as plain data that another process can act on. */
export interface Inventory {
  directory: string;
  /** The name of an environment variable that only this desktop's processes have. */
  marker: string;
  /** No process older than this start time is the desktop's. */
  since: number;
  processes: ProcessInfo[];
  /** Sessions that the desktop began. Ids are reused, so one counts only while a process of the desktop is in it. */
  sessions: number[];
  /** The X socket, which is outside `directory` and outlives a server that was killed. */
  socket?: { path: string; identity: string };
}

/** How long a process has to exit after SIGTERM, and again after SIGKILL. */
const GRACE_MS = 2000;
/** Node cannot wait on a process that is not its child, so it looks again at this interval. */
const POLL_MS = 10;

/** Tells a file from a later one at the same path. */
export function fileIdentity(path: string): string | undefined {
  const stats = lstatSync(path, { bigint: true, throwIfNoEntry: false });
  return stats && `${stats.ino}:${stats.ctimeNs}`;
}

const keyOf = ({ pid, started }: ProcessInfo): string => `${pid}:${started}`;

/**
 * The desktop's running processes: those known already, those with its marker, their descendants, and the members of
 * their own sessions. No one rule is enough: daemons leave their parent and session, and Chromium overwrites
 * its environment.
 */
function findMembers({ marker, since, sessions }: Inventory, known: Set<string>): ProcessInfo[] {
  const candidates = runningProcesses().filter(({ pid, started }) => started >= since && pid !== process.pid);
  const members = new Set(candidates.filter((each) => known.has(keyOf(each)) || startedWithVariable(each.pid, marker)));
  // A Set's iterator also visits what is added on the way.
  for (const member of members) {
    known.add(keyOf(member));
    const ownsSession = member.session === member.pid || sessions.includes(member.session);
    for (const other of candidates) {
      if (other.parent === member.pid || (ownsSession && other.session === member.session)) members.add(other);
    }
  }
  return [...members];
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has just exited, or it changed user. The next look shows which.
  }
}

/** Ends the desktop's processes and removes its files. Returns the pids of any that could not be ended. */
export async function tearDown(inventory: Inventory): Promise<number[]> {
  const known = new Set(inventory.processes.map(keyOf));
  const asked = new Set<string>();
  const begun = performance.now();
  let members = findMembers(inventory, known);
  while (members.length > 0 && performance.now() - begun < 2 * GRACE_MS) {
    for (const member of members) {
      if (performance.now() - begun > GRACE_MS) {
        send(member.pid, "SIGKILL");
      } else if (!asked.has(keyOf(member))) {
        asked.add(keyOf(member));
        send(member.pid, "SIGTERM");
        send(member.pid, "SIGCONT"); // A stopped process handles no signal.
      }
    }
    await delay(POLL_MS);
    members = findMembers(inventory, known);
  }

  const { socket, directory } = inventory;
  if (socket && fileIdentity(socket.path) === socket.identity) rmSync(socket.path, { force: true });
  rmSync(directory, { recursive: true, force: true, maxRetries: 3 });
  return members.map(({ pid }) => pid);
}
