import { z } from "zod";
import type { Context } from "../driver/context.js";
import type { Sessions } from "../driver/sessions.js";

export interface Reply<Output> {
  /** For a model to read. */
  text: string;
  png?: Buffer;
  structured: Output;
}

/** What a tool is run with. */
export interface Call {
  /** The session's label. */
  label: string;
  sessions: Sessions;
  /** Runs `work` in the call's session, which starts if it has to. */
  inSession<T>(work: (context: Context) => Promise<T>): Promise<T>;
}

/** One definition gives a tool its types, its validation, its JSON schemas and its page in the docs. */
export interface Tool<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodObject = z.ZodObject> {
  description: string;
  readOnly: boolean;
  input: Input;
  output: Output;
  /** Time that these arguments need beyond the usual deadline. */
  extraMs?(args: z.output<Input>): number;
  run(args: z.output<Input>, call: Call): Promise<Reply<z.output<Output>>>;
}

export function defineTool<Input extends z.ZodObject, Output extends z.ZodObject>(
  tool: Tool<Input, Output>,
): Tool<Input, Output> {
  return tool;
}

const session = z
  .string()
  .trim()
  .min(1)
  .max(128)
  .optional()
  .describe("The session's label. Calls without one share a session.");

/** A tool's arguments: these, `session`, and no others. */
export function args<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodObject<Shape & { session: typeof session }, z.core.$strict> {
  return z.strictObject({ ...shape, session });
}
