import { DriverError, ERROR_CODES, type ErrorCode } from "../../model/errors.js";
import { loadAddon } from "../addon.js";
import type { Frame } from "../png.js";

interface Timed {
  timeoutMs: number;
}

export interface DisplayAddress {
  display: string;
  cookie: Uint8Array;
}

/** An accessible object: its app's bus name, and its path. */
export interface BusObject {
  bus: string;
  path: string;
}

/** Containers are arrays and booleans are numbers. */
export type DbusValue = number | string | DbusValue[];

export const Endpoint = { bus: 0, peer: 1, throwaway: 2 } as const;

export interface DbusCall {
  address: string;
  kind: (typeof Endpoint)[keyof typeof Endpoint];
  destination: string;
  path: string;
  interface: string;
  member: string;
  /** A letter for each argument: s, i, u, d, or v for a double in a variant. */
  signature: string;
  args: (string | number)[];
}

/** How much of each node a walk reads. */
export const Depth = { states: 0, outline: 1, detail: 2 } as const;

/** What a walk can trust a toolkit with. The fields of these two are explained in native/linux/atspi/walk.hh. */
export interface WalkQuirks {
  bulkProperties: boolean;
  bulkActionNames: boolean;
  marksShowing: boolean;
  everyParentClips: boolean;
  genericNames: boolean;
  revealsMaskedText: boolean;
}

export interface WalkPlan extends WalkQuirks {
  roots: BusObject[];
  depth: (typeof Depth)[keyof typeof Depth];
  roleTraits: Uint16Array;
  maxDepth: number;
  maxNodes: number;
  maxText: number;
  reachScrolledAway: boolean;
  keepHiddenRoots: boolean;
  menusClosed: boolean;
  coordinates: number;
}

export interface FlatTree {
  numbers: Float64Array;
  strings: string;
  scrolledAway: number;
  cut: "" | "timeout" | "nodes" | "depth";
}

/** The loss of a bus arrives as the member "BusLost", with its address as the sender. */
export interface DbusSignal {
  sender: string;
  path: string;
  member: string;
  detail: string;
}

export interface NativeDbus {
  call(call: DbusCall & Timed): Promise<DbusValue[]>;
  walk(walk: WalkPlan & Timed & { id: number; bus: string; app: string; peer: string }): Promise<FlatTree>;
  cancelWalk(walk: { id: number }): void;
  close(): void;
}

/** The fields are explained in native/linux/x11/seat.hh. */
export interface Burst {
  window: number;
  popups: number[];
  point: { x: number; y: number } | undefined;
  attach: boolean;
  shelter?: boolean;
  steps: Int32Array;
}

/** Explained in native/linux/x11/seat.hh. */
export type SeatKind = "own" | "borrowed" | "foreground";

export interface NativeSeat {
  send(burst: Burst & Timed): Promise<void>;
  leave(options: Timed): Promise<void>;
  /** Positions come only when they changed. */
  layout(options: Timed): Promise<{ group: number; positions?: Uint32Array }>;
  /** The keys stay bound until the next `borrow` or `leave`. */
  borrow(options: { keysyms: number[] } & Timed): Promise<Uint32Array>;
  removeIdleSeats(options: Timed): Promise<number>;
  close(): void;
}

export interface Shot {
  window: number;
  area: { x: number; y: number; width: number; height: number };
  popups: number[];
  frame: Frame;
}

export interface NativeCamera {
  prepare(options: { window: number; waitMs: number } & Timed): Promise<boolean>;
  shoot(shot: Shot & Timed): Promise<void>;
  close(): void;
}

export interface LinuxAddon {
  openDbus(listener: (signal: DbusSignal) => void): NativeDbus;
  openSeat(options: DisplayAddress & { kind: SeatKind }): NativeSeat;
  openCamera(options: DisplayAddress): NativeCamera;
}

let addon: LinuxAddon | undefined;

export function native(): LinuxAddon {
  addon ??= loadAddon<LinuxAddon>();
  return addon;
}

export function nativeCode(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}

/** Native code uses the public error codes wherever one fits. */
export function rethrowNative(error: unknown): never {
  const code = nativeCode(error);
  if (error instanceof DriverError || !Object.hasOwn(ERROR_CODES, code)) throw DriverError.from(error);
  throw new DriverError(code as ErrorCode, DriverError.from(error).message);
}
