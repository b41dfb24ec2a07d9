import type { Delivery, ElementAction } from "../../../model/backend.js";
import type { Deadline } from "../../../model/deadline.js";
import type { ElementDetail } from "../../../model/elements.js";
import { DriverError, unresponsive } from "../../../model/errors.js";
import { nativeCode } from "../native.js";
import type { App } from "./app.js";
import { isTimeout } from "./bus.js";
import { handleOf, toOffset } from "./elements.js";

/** Failures that prove that the app did nothing. */
const NOT_DONE = /^dbus\.unreachable$|\.(UnknownMethod|UnknownInterface|UnknownObject|NotSupported|ServiceUnknown)$/;

/** Carries out one action by accessibility calls, and keeps track of whether any of them may have had an effect. */
class Attempt {
  changedSomething = false;

  constructor(
    private readonly app: App,
    private readonly element: ElementDetail,
    private readonly deadline: Deadline,
  ) {}

  /** Says whether the app took the call. */
  async #call(
    method: `${string}.${string}`,
    signature = "",
    args: (string | number)[] = [],
    alone = false,
  ): Promise<boolean> {
    const before = this.changedSomething;
    this.deadline.check();
    this.changedSomething = true;
    try {
      const [taken] = await this.app.call(handleOf(this.element).object, method, this.deadline, {
        signature,
        args,
        alone,
      });
      if (taken !== 0) return true;
    } catch (error) {
      if (!NOT_DONE.test(nativeCode(error))) throw error;
    }
    this.changedSomething = before;
    return false;
  }

  #offset(index: number): number {
    return toOffset(this.element.value ?? "", index, this.app.toolkit);
  }

  async #insert(text: string): Promise<boolean> {
    const { toolkit } = this.app;
    const { start = 0, end = 0 } = this.element.text ?? {};
    const at = this.#offset(start);
    const length = toolkit.insertLength === "bytes" ? Buffer.byteLength(text) : text.length;
    if (start < end && !(await this.#call("EditableText.DeleteText", "ii", [at, this.#offset(end)]))) return false;
    if (!(await this.#call("EditableText.InsertText", "isi", [at, text, length]))) return false;
    await this.#call("Text.SetCaretOffset", "i", [at + toOffset(text, text.length, toolkit)]);
    return true;
  }

  async #select(start: number, end: number): Promise<boolean> {
    const range = [this.#offset(start), this.#offset(end)];
    if (start === end) return this.#call("Text.SetCaretOffset", "i", range.slice(1));
    return (
      (await this.#call("Text.SetSelection", "iii", [0, ...range])) || this.#call("Text.AddSelection", "ii", range)
    );
  }

  async run(action: ElementAction): Promise<boolean> {
    switch (action.kind) {
      case "press":
        // A handler that opens a modal dialog does not return, and GTK3 serves nothing more on that connection.
        return this.#call("Action.DoAction", "i", [handleOf(this.element).pressAction], true);
      case "focus":
        return this.#call("Component.GrabFocus");
      case "select_text":
        return this.#select(action.start, action.end);
      case "insert":
        return this.#insert(action.text);
      case "write_text":
        return this.#call("EditableText.SetTextContents", "s", [action.text]);
      case "write_number":
        this.deadline.check();
        this.changedSomething = true;
        await this.app.property(handleOf(this.element).object, "Value.CurrentValue", this.deadline, action.number);
        return true;
    }
  }
}

export async function perform(
  app: App,
  element: ElementDetail,
  action: ElementAction,
  deadline: Deadline,
): Promise<Delivery> {
  const attempt = new Attempt(app, element, deadline);
  let error = new DriverError("delivery_failed", "The app declined the accessibility action.");
  try {
    if (await attempt.run(action)) return { status: "sent", notes: [] };
  } catch (cause) {
    // An app that the action closes, or that handles it in a dialog of its own, may never reply.
    if (action.kind === "press" && /disconnected|NoReply/.test(nativeCode(cause))) return { status: "sent", notes: [] };
    if (cause instanceof DriverError) error = cause;
    else
      error = isTimeout(cause)
        ? unresponsive()
        : new DriverError("delivery_failed", `The app answered with ${nativeCode(cause)}.`);
  }
  return { status: attempt.changedSomething ? "unknown" : "not_sent", error };
}
