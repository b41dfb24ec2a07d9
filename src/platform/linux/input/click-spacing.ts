import type { Input } from "../../../model/backend.js";
import type { Deadline } from "../../../model/deadline.js";
import type { ScreenPoint } from "../../../model/geometry.js";

/** Presses further apart than this are never taken for a double click. */
const DOUBLE_CLICK_PIXELS = 10;

interface Press {
  button: string;
  at: ScreenPoint;
}

function pressOf(input: Input): Press | undefined {
  if (input.kind === "click") return input;
  return input.kind === "drag" && input.path[0] ? { button: input.button, at: input.path[0] } : undefined;
}

/** Calls come faster than a hand does, and an app cannot be told that two clicks are not a double click. */
export class ClickSpacing {
  #recent: (Press & { window: number; pairsUntil: number })[] = [];

  async before(window: number, input: Input, deadline: Deadline): Promise<void> {
    const press = pressOf(input);
    const last = this.#recent.find((recent) => recent.window === window);
    if (!press || last?.button !== press.button || (input.kind === "click" && !input.separate)) return;
    const distance = Math.max(Math.abs(last.at.x - press.at.x), Math.abs(last.at.y - press.at.y));
    if (distance <= DOUBLE_CLICK_PIXELS) await deadline.waitUntil(last.pairsUntil);
  }

  after(window: number, input: Input, doubleClickMs: number): void {
    const press = pressOf(input);
    if (!press) return;
    const now = performance.now();
    this.#recent = this.#recent.filter((recent) => recent.window !== window && recent.pairsUntil > now);
    this.#recent.push({ window, button: press.button, at: press.at, pairsUntil: now + doubleClickMs + 2 });
  }
}
