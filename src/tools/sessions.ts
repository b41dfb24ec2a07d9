import { z } from "zod";
import { quote } from "../model/text.js";
import { args, defineTool } from "./tool.js";

export const start_session = defineTool({
  description: "Starts a session, or revives one that was ended. Any other call starts its session by itself.",
  readOnly: true,
  input: args({}),
  output: z.object({ session: z.string(), active: z.literal(true), revived: z.boolean() }),
  async run(_, { label, sessions }) {
    const revived = sessions.start(label);
    return {
      text: `Session ${quote(label)} is active.`,
      structured: { session: label, active: true as const, revived },
    };
  },
});

export const end_session = defineTool({
  description: "Ends a session once its calls have finished. Its tokens go stale, and its seat returns to the pool.",
  readOnly: true,
  input: args({}),
  output: z.object({ session: z.string(), active: z.literal(false) }),
  async run(_, { label, sessions }) {
    await sessions.end(label);
    return { text: `Session ${quote(label)} has ended.`, structured: { session: label, active: false as const } };
  },
});
