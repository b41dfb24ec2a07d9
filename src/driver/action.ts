import type { Delivery, ElementAction, Input, WindowInfo } from "../model/backend.js";
import type { ElementDetail } from "../model/elements.js";
import { DriverError, hasCode } from "../model/errors.js";
import type { ScreenPoint, ScreenRect } from "../model/geometry.js";
import type { Outcome, Verdict } from "../model/outcome.js";
import { chooseRoute, ruleOut } from "../routing/choose.js";
import type { Facts, Intent, Method } from "../routing/facts.js";
import type { Address } from "./address.js";
import type { Context } from "./context.js";

/** An intent before the call's delivery mode is added. */
export type Aim = Intent extends infer Each ? (Each extends Intent ? Omit<Each, "mode"> : never) : never;

/** What an action's address turned out to mean. Without a window, input goes to the desktop as a whole. */
export interface Target {
  window: WindowInfo | undefined;
  family: WindowInfo[];
  element: ElementDetail | undefined;
  points: ScreenPoint[];
}

/** One action on its way: it picks routes, sends, and knows whether anything has left. */
export class Action {
  sent = false;
  readonly notes: string[] = [];
  /** How the last thing was sent. */
  via: Outcome["route"] = "accessibility";

  constructor(
    readonly context: Context,
    readonly address: Address,
    readonly target: Target,
  ) {}

  /** For an action that has an element, which only a window can have. */
  get window(): WindowInfo {
    if (this.target.window) return this.target.window;
    throw new DriverError("invalid_arguments", "This needs a window, not the whole desktop.");
  }

  async #facts(window: WindowInfo, element: ElementDetail | undefined): Promise<Facts> {
    const { backend, deadline } = this.context;
    return {
      ...(await backend.facts(window, deadline)),
      minimized: window.minimized,
      offSpace: window.offSpace,
      blockedByModal: this.target.family.some(({ blocks }) => blocks === window.id),
      element: element?.facts,
    };
  }

  /**
   * Runs `carryOut` with the method that the route table gives. Should that method fail before anything was sent by
   * it, the table is asked again without it.
   */
  async route<T>(aim: Aim, element: ElementDetail | undefined, carryOut: (method: Method) => Promise<T>): Promise<T> {
    const { window } = this.target;
    if (!window) return carryOut(aim.kind === "type" || aim.kind === "key" ? "keys" : "pointer");
    const intent = { ...aim, mode: this.address.mode } as Intent;
    let facts: Facts | undefined = await this.#facts(window, element);
    let firstFailure: unknown;
    while (facts) {
      const method = chooseRoute(intent, facts);
      if (method instanceof DriverError) throw firstFailure ?? method;
      try {
        return await carryOut(method);
      } catch (error) {
        const unsent = hasCode(error, "delivery_failed", "element_not_visible", "target_occluded") && !this.sent;
        if (!unsent) throw error;
        firstFailure ??= error;
        facts = ruleOut(method, facts);
      }
    }
    throw firstFailure;
  }

  #account(delivery: Delivery): void {
    if (delivery.status === "not_sent") throw delivery.error;
    this.sent = true;
    if (delivery.status === "unknown") throw delivery.error.afterSending(delivery.deliveredCount);
    this.notes.push(...delivery.notes);
  }

  async act(element: ElementDetail, action: ElementAction): Promise<void> {
    this.#account(await this.context.backend.act(this.window, element, action, this.context.deadline));
  }

  async input(input: Input): Promise<void> {
    const { backend, session, deadline } = this.context;
    const { mode } = this.address;
    this.#account(await backend.input({ session: session.key, window: this.target.window, mode, input }, deadline));
    this.via = mode === "foreground" ? "global_input" : "synthetic_events";
  }

  locate(element: ElementDetail): Promise<ScreenRect> {
    return this.context.backend.locate(this.window, element, this.context.deadline);
  }

  outcome(did: string, verdict: Verdict): Outcome {
    const mode = this.via === "global_input" ? "foreground" : "background";
    return { did, verdict, route: this.via, mode, notes: [...new Set(this.notes)] };
  }
}
