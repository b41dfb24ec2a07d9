import { z } from "zod";
import { IMPLICIT_SESSION, Sessions } from "../driver/sessions.js";
import type { Backend } from "../model/backend.js";
import { Deadline } from "../model/deadline.js";
import { DriverError } from "../model/errors.js";
import { TIMES } from "../model/limits.js";
import { didYouMean } from "../model/suggest.js";
import { quote } from "../model/text.js";
import { Turns } from "../model/turns.js";
import { TOOLS } from "./registry.js";
import { type Failure, failureReply } from "./results.js";
import type { Reply, Tool } from "./tool.js";
import { validate } from "./validate.js";

export type Content = { type: "text"; text: string } | { type: "image"; data: string; mimeType: "image/png" };

/** An MCP tool result. */
export type ToolResult<Output> =
  | { isError: false; content: Content[]; structuredContent: Output }
  | { isError: true; content: Content[]; structuredContent: Failure };

export interface CallOptions {
  signal?: AbortSignal;
  /** Replaces the call's own deadline. */
  timeoutMs?: number;
}

const callOptions = z.strictObject({
  signal: z.instanceof(AbortSignal).optional(),
  timeoutMs: z.number().positive().optional(),
});

function contentOf({ text, png }: Reply<unknown>): Content[] {
  const words: Content = { type: "text", text };
  return png ? [words, { type: "image", data: png.toString("base64"), mimeType: "image/png" }] : [words];
}

function findTool(name: string): Tool {
  if (Object.hasOwn(TOOLS, name)) return TOOLS[name as keyof typeof TOOLS];
  throw new DriverError(
    "unknown_tool",
    `There is no tool ${quote(String(name), 60)}.${didYouMean(String(name), Object.keys(TOOLS))}`,
  );
}

/** The one way in to the tools, for every interface. It never throws. */
export class Invoker {
  readonly #sessions: Sessions;
  readonly #turns = new Turns();
  readonly #running = new Set<Deadline>();
  #closing: Promise<void> | undefined;

  constructor(private readonly backend: Backend) {
    this.#sessions = new Sessions(backend);
  }

  async invoke(name: string, args: unknown, options: CallOptions): Promise<ToolResult<unknown>> {
    try {
      const reply = await this.#run(name, args, options);
      return { isError: false, content: contentOf(reply), structuredContent: reply.structured };
    } catch (error) {
      const reply = failureReply(DriverError.from(error));
      return { isError: true, content: contentOf(reply), structuredContent: reply.structured };
    }
  }

  #run(name: string, args: unknown, options: CallOptions): Promise<Reply<unknown>> {
    const { signal, timeoutMs } = validate("callTool", callOptions, options);
    const tool = findTool(name);
    const given = validate(name, tool.input, args);
    const label = typeof given.session === "string" ? given.session : IMPLICIT_SESSION;
    const { backend } = this;
    return this.within(timeoutMs ?? TIMES.callMs + (tool.extraMs?.(given) ?? 0), signal, (deadline) =>
      tool.run(given, {
        label,
        sessions: this.#sessions,
        inSession: (work) =>
          this.#sessions.use(label, (session) => work({ backend, session, turns: this.#turns, deadline })),
      }),
    );
  }

  /** Runs `work` under a deadline that also ends when the driver closes. */
  async within<T>(ms: number, signal: AbortSignal | undefined, work: (deadline: Deadline) => Promise<T>): Promise<T> {
    if (this.#closing) throw new DriverError("driver_closed", "The driver was closed. Create another.");
    const tracked = (deadline: Deadline): Promise<T> => {
      this.#running.add(deadline);
      return (async () => work(deadline))().finally(() => this.#running.delete(deadline));
    };
    return Deadline.run(Math.min(ms, TIMES.longestTimerMs), tracked, signal);
  }

  /** Calls that are under way are cut short, and tidy up before the back end goes. */
  close(): Promise<void> {
    for (const deadline of this.#running) deadline.cancel(new DriverError("driver_closed", "The driver was closed."));
    this.#closing ??= this.#sessions.close().then(() => this.backend.close());
    return this.#closing;
  }
}
