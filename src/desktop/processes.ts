import { readdirSync, readFileSync } from "node:fs";

/** A process, told apart from any later one with the same pid by its start time (clock ticks since boot). */
export interface ProcessInfo {
  pid: number;
  started: number;
  parent: number;
  session: number;
}

function readProc(pid: number, file: string): string | undefined {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "latin1");
  } catch {
    return undefined; // It has gone, or it is another user's.
  }
}

/** Undefined once the process has exited, even if nobody has reaped it. */
export function processInfo(pid: number): ProcessInfo | undefined {
  const stat = readProc(pid, "stat");
  if (!stat) return undefined;
  // The command name comes before these fields, and may itself hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const [state, parent, , session] = fields;
  const threads = Number(fields[17]);
  if (state === "X" || (state === "Z" && threads <= 1)) return undefined;
  return { pid, started: Number(fields[19]), parent: Number(parent), session: Number(session) };
}

export function runningProcesses(): ProcessInfo[] {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((name) => processInfo(Number(name)) ?? []);
}

export function startedWithVariable(pid: number, name: string): boolean {
  return `\0${readProc(pid, "environ") ?? ""}`.includes(`\0${name}=`);
}
