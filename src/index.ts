import { z } from "zod";
import { type Backend, type Check, SEAT_SETTINGS, type SeatSetting } from "./model/backend.js";
import { TIMES } from "./model/limits.js";
import { openBackend } from "./platform/select.js";
import { type CallOptions, Invoker, type ToolResult } from "./tools/invoke.js";
import { TOOLS, type ToolArguments, type ToolName, type ToolOutput } from "./tools/registry.js";
import { failure } from "./tools/results.js";
import { validate } from "./tools/validate.js";

export type { Check } from "./model/backend.js";
export type { RoleClass } from "./model/elements.js";
export { DriverError, type ErrorCode } from "./model/errors.js";
export type { ElementOutput } from "./tools/element-output.js";
export type { CallOptions, Content, ToolResult } from "./tools/invoke.js";
export type { ToolArguments, ToolName, ToolOutput } from "./tools/registry.js";
export type { ActionResult, Failure } from "./tools/results.js";

const driverOptions = z.strictObject({
  env: z.custom<NodeJS.ProcessEnv>((env) => typeof env === "object").optional(),
  seat: z.enum(SEAT_SETTINGS).default("auto"),
});

export interface DriverOptions {
  /** Says which desktop to drive, by DISPLAY, XAUTHORITY and DBUS_SESSION_BUS_ADDRESS. By default, this process's. */
  env?: NodeJS.ProcessEnv;
  /**
   * Whether each session gets a pointer and keyboard of its own. While one exists, a person cannot type in Chromium or
   * Electron apps, so "auto" (the default) makes one only on a headless display.
   */
  seat?: SeatSetting;
}

/** A tool as MCP and the model APIs describe one. */
export interface ToolDescription {
  name: ToolName;
  description: string;
  inputSchema: Record<string, unknown>;
  outputSchema: Record<string, unknown>;
  annotations: { readOnlyHint: boolean };
}

export class Driver implements AsyncDisposable {
  readonly #backend: Backend;
  readonly #invoker: Invoker;

  private constructor(backend: Backend) {
    this.#backend = backend;
    this.#invoker = new Invoker(backend);
  }

  /** It does not fail for want of a desktop: one that is missing, or that comes later, shows in the result of each call. */
  static async create(options: DriverOptions = {}): Promise<Driver> {
    const { env = process.env, seat } = validate("Driver.create", driverOptions, options);
    return new Driver(await openBackend({ env: { ...env }, seat }));
  }

  /**
   * Never rejects: a failure is a result with `isError`, a code and a message. Arguments and result are typed by the
   * tool's name; with a name that is known only at run time, such as a model's, anything may be passed.
   */
  callTool<Name extends ToolName | (string & {})>(
    name: Name,
    args?: Name extends ToolName ? ToolArguments<Name> : unknown,
    options?: CallOptions,
  ): Promise<ToolResult<Name extends ToolName ? ToolOutput<Name> : Record<string, unknown>>>;
  callTool(name: string, args: unknown = {}, options: CallOptions = {}): Promise<ToolResult<unknown>> {
    return this.#invoker.invoke(name, args, options);
  }

  listTools(): ToolDescription[] {
    return Object.entries(TOOLS).map(([name, { description, input, output, readOnly }]) => ({
      name: name as ToolName,
      description,
      inputSchema: z.toJSONSchema(input, { io: "input" }),
      outputSchema: { type: "object", ...z.toJSONSchema(z.union([output, failure])) },
      annotations: { readOnlyHint: readOnly },
    }));
  }

  /** What works on this desktop, and the remedy for what does not. It changes nothing. */
  doctor({ signal, timeoutMs = TIMES.callMs }: CallOptions = {}): Promise<Check[]> {
    return this.#invoker.within(timeoutMs, signal, (deadline) => this.#backend.probe(deadline));
  }

  /** Ends every session and connection. Calls that are under way fail with `driver_closed`. */
  close(): Promise<void> {
    return this.#invoker.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
