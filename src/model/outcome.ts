import type { DeliveryMode } from "./backend.js";

export const EFFECTS = ["confirmed", "partial", "unverifiable", "suspected_noop"] as const;
export const ROUTES = ["accessibility", "synthetic_events", "global_input"] as const;
export const EVIDENCE_KINDS = ["value_readback", "window_change"] as const;

export interface Evidence {
  kind: (typeof EVIDENCE_KINDS)[number];
  detail: string;
}

/** What reading back showed. There is no way to write down a confirmation without its evidence. */
export type Verdict =
  | { effect: "confirmed"; evidence: Evidence }
  | { effect: "partial"; deliveredCount: number; why: string }
  | { effect: "unverifiable" | "suspected_noop"; why: string };

export interface Outcome {
  verdict: Verdict;
  route: (typeof ROUTES)[number];
  mode: DeliveryMode;
  /** What was done, as a sentence without its full stop. */
  did: string;
  notes: string[];
}

export function confirmedBy(detail: string): Verdict {
  return { effect: "confirmed", evidence: { kind: "value_readback", detail } };
}
