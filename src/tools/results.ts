import { z } from "zod";
import { type DriverError, ERROR_CODES, type ErrorCode } from "../model/errors.js";
import { EFFECTS, EVIDENCE_KINDS, type Outcome, ROUTES } from "../model/outcome.js";
import type { Reply } from "./tool.js";

const escalation = z.object({
  target: z.enum(["pixel", "foreground", "page", "session"]),
  reason: z.enum([
    "route_unavailable",
    "delivery_failed",
    "effect_unconfirmed",
    "suspected_noop",
    "permission_required",
  ]),
});

export const actionResult = z.object({
  effect: z.enum(EFFECTS),
  route: z.enum(ROUTES),
  delivery: z.object({ mode: z.enum(["background", "foreground"]), delivered_count: z.int().optional() }),
  evidence: z.array(z.object({ kind: z.enum(EVIDENCE_KINDS), detail: z.string() })),
  summary: z.string(),
  escalation: escalation.optional(),
});

/** The one shape of every failure. `refused` means that nothing was sent. */
export const failure = z.object({
  effect: z.enum(["refused", "partial", "unverifiable"]),
  code: z.enum(Object.keys(ERROR_CODES) as ErrorCode[]),
  message: z.string(),
  escalation: escalation.optional(),
  candidates: z.array(z.record(z.string(), z.unknown())).optional(),
  delivered_count: z.int().optional(),
});

export type ActionResult = z.output<typeof actionResult>;
export type Failure = z.output<typeof failure>;

export function actionReply({ did, verdict, route, mode, notes }: Outcome): Reply<ActionResult> {
  const { effect } = verdict;
  const finding =
    effect === "confirmed" ? `Confirmed: ${verdict.evidence.detail}` : `Not confirmed (${effect}): ${verdict.why}`;
  const summary = [`${did}.`, `${finding}.`, ...notes].join(" ");
  const next = route === "accessibility" ? "pixel" : "foreground";
  return {
    text: summary,
    structured: {
      effect,
      route,
      delivery: effect === "partial" ? { mode, delivered_count: verdict.deliveredCount } : { mode },
      evidence: effect === "confirmed" ? [verdict.evidence] : [],
      summary,
      ...(effect === "suspected_noop" && mode === "background" && { escalation: { target: next, reason: effect } }),
    },
  };
}

export function failureReply({ code, message, details }: DriverError): Reply<Failure> {
  const { effect = "refused", escalation, candidates, deliveredCount } = details;
  const state = effect === "refused" ? "" : " Input may already have reached the app: look before trying again.";
  return {
    text: `${code}: ${message}${state}`,
    structured: {
      effect,
      code,
      message,
      ...(escalation && { escalation }),
      ...(candidates && { candidates }),
      ...(deliveredCount !== undefined && { delivered_count: deliveredCount }),
    },
  };
}
