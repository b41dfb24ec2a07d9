import type { z } from "zod";
import { DriverError } from "../model/errors.js";
import { didYouMean } from "../model/suggest.js";
import { quote } from "../model/text.js";

const MOST_PROBLEMS_LISTED = 5;

/** Models write null for an argument that they leave out, and some SDKs hold window ids as bigints. */
function tidy(args: object): Record<string, unknown> {
  const entries = Object.entries(args).filter(([, value]) => value !== null && value !== undefined);
  return Object.fromEntries(entries.map(([name, value]) => [name, typeof value === "bigint" ? Number(value) : value]));
}

export function validate<Schema extends z.ZodObject>(tool: string, schema: Schema, args: unknown): z.output<Schema> {
  if (typeof args !== "object" || args === null || Array.isArray(args)) {
    throw new DriverError("invalid_arguments", `The arguments of ${tool} must be an object, such as { window_id: 1 }.`);
  }
  const given = tidy(args);
  // Compiling a parser takes longer than all the parsing that a tool's few arguments will ever need.
  const parsed = schema.safeParse(given, { jitless: true });
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.flatMap((issue) => {
    const name = issue.path.join(".");
    if (issue.code === "unrecognized_keys") {
      return issue.keys
        .slice(0, MOST_PROBLEMS_LISTED)
        .map((key) => `Unknown argument ${quote(key, 40)}.${didYouMean(key, Object.keys(schema.shape))}`);
    }
    return issue.path.length === 1 && !(name in given) ? `${name} is required.` : `${name}: ${issue.message}.`;
  });
  throw new DriverError("invalid_arguments", `${tool}: ${problems.slice(0, MOST_PROBLEMS_LISTED).join(" ")}`);
}
