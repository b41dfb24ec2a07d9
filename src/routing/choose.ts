import type { ElementFacts } from "../model/elements.js";
import { DriverError } from "../model/errors.js";
import type { Facts, Intent, Method } from "./facts.js";
import { ROUTE_TABLE } from "./table.js";

/** The method for an action, or the refusal of it. Pure. */
export function chooseRoute(intent: Intent, facts: Facts): Method | DriverError {
  const row = ROUTE_TABLE.find(({ applies }) => applies(intent, facts));
  if (!row) return new DriverError("internal_error", "The route table has no last row.");
  const { situation, outcome } = row;
  if (typeof outcome === "string") return outcome;
  return new DriverError(outcome.code, `${situation}. ${outcome.instead}`, { escalation: outcome.escalation });
}

const ABILITY_BEHIND: Partial<Record<Method, keyof ElementFacts>> = {
  press: "pressable",
  insert: "writableText",
  write_text: "writableText",
  write_number: "writableNumber",
  pointer: "reachable",
};

/** The facts once `method` has turned out not to work, or undefined where that changes nothing. */
export function ruleOut(method: Method, facts: Facts): Facts | undefined {
  const ability = ABILITY_BEHIND[method];
  return ability && facts.element?.[ability]
    ? { ...facts, element: { ...facts.element, [ability]: false } }
    : undefined;
}
