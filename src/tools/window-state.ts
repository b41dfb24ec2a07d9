import { z } from "zod";
import type { Context } from "../driver/context.js";
import {
  CUT_REASONS,
  imageSize,
  type Reading,
  type ReadOptions,
  readRows,
  type Screenshot,
  shootWindow,
  takeSnapshot,
  together,
} from "../driver/observe.js";
import { lineOf } from "../driver/rows.js";
import { findWindow } from "../driver/windows.js";
import type { WindowInfo } from "../model/backend.js";
import { DriverError } from "../model/errors.js";
import { LIMITS, TIMES } from "../model/limits.js";
import { windowArgs } from "./addressing.js";
import { elementOutput, toElementOutput } from "./element-output.js";
import { bounds, describeWindow } from "./list-windows.js";
import { deliverScreenshot, imageEdge, outFile, screenshotFields } from "./screenshot.js";
import { args, defineTool, type Reply } from "./tool.js";

const input = args({
  ...windowArgs,
  tree_format: z
    .enum(["markdown", "elements", "both"])
    .optional()
    .describe("Rows of text (the default), objects, or both."),
  query: z
    .string()
    .min(1)
    .max(1_000)
    .optional()
    .describe(
      "Keeps the rows whose role, label, value or description contains this, and their ancestors. It reaches what is scrolled away.",
    ),
  since: z
    .string()
    .optional()
    .describe('A snapshot_id, or "latest". Gives only what changed; unchanged rows keep their indices.'),
  max_elements: z
    .int()
    .min(1)
    .max(LIMITS.nodes)
    .optional()
    .describe(`The most rows to return: ${LIMITS.elements}, or ${LIMITS.elementsInFull} with full_output.`),
  max_depth: z.int().min(1).optional().describe("The deepest row to return. The window is at depth 0."),
  timeout_ms: z
    .int()
    .min(100)
    .max(120_000)
    .default(TIMES.readMs)
    .describe("After this long, the tree read so far is returned, marked as cut."),
  include_screenshot: z
    .boolean()
    .default(true)
    .describe("The picture shows the window's own pixels, even where it is covered."),
  include_accessibility_tree: z
    .boolean()
    .default(true)
    .describe("Without the tree, the tokens of the last read stay valid."),
  max_image_dimension: imageEdge.describe(
    `Caps the long side in pixels; 0 is full size. By default ${LIMITS.imageEdge}, and 1.15 megapixels.`,
  ),
  max_dimension: z.int().min(1).optional().describe("Lowers the default cap. max_image_dimension wins over it."),
  screenshot_out_file: outFile,
  display_only: z
    .boolean()
    .default(false)
    .describe("With no tree: a picture that actions do not take their coordinates from."),
  full_output: z.boolean().default(false).describe("Both formats, what is scrolled away, and higher limits."),
  verbose: z.boolean().default(false).describe("Adds `background_input`: what is known of input to this window."),
  capture_mode: z.string().optional().describe("Accepted for compatibility, and has no effect."),
});

const treeFields = z.object({
  snapshot_id: z.string(),
  invalidated_snapshot_ids: z.array(z.string()),
  tree_markdown: z.string().optional(),
  elements: z.array(elementOutput).optional(),
  tree_diff: z.string().optional(),
  since_status: z.enum(["changed", "unchanged", "unknown_snapshot"]).optional(),
  element_count: z.int(),
  returned_element_count: z.int(),
  total_element_count: z.int(),
  scrolled_away_count: z.int(),
  elements_complete: z.boolean(),
  truncated: z.boolean(),
  truncation_reason: z.enum(CUT_REASONS).optional(),
});

const output = z.object({
  window_id: z.int(),
  pid: z.int().nullable(),
  app_name: z.string(),
  window_title: z.string(),
  window_bounds: bounds,
  minimized: z.boolean(),
  off_space: z.boolean(),
  degraded: z.boolean(),
  degraded_reason: z.string().optional(),
  ...treeFields.partial().shape,
  ...screenshotFields.partial().shape,
  capture_id: z.string().optional(),
  frame_scale: z.number().optional(),
  background_input: z
    .object({ pointer: z.enum(["own", "borrowed", "none"]), keys: z.boolean(), quirks: z.array(z.string()) })
    .optional(),
});

type Given = z.output<typeof input>;

function checkCombination(given: Given): void {
  const { include_accessibility_tree: tree, include_screenshot: screenshot } = given;
  const problems: [unknown, string][] = [
    [!tree && !screenshot, "With neither the tree nor the screenshot there is nothing to read."],
    [given.display_only && tree, "display_only needs include_accessibility_tree: false."],
    [given.full_output && given.since !== undefined, "since and full_output do not combine."],
    [!tree && (given.query ?? given.since), "query and since need the tree."],
    [!screenshot && given.screenshot_out_file, "screenshot_out_file needs the screenshot."],
  ];
  const problem = problems.find(([applies]) => applies);
  if (problem) throw new DriverError("invalid_arguments", problem[1]);
}

function readOptions({ query, since, full_output, max_elements, max_depth, timeout_ms }: Given): ReadOptions {
  return { query, since, full: full_output, maxElements: max_elements, maxDepth: max_depth, budgetMs: timeout_ms };
}

function treeReply(
  context: Context,
  window: WindowInfo,
  reading: Reading,
  shot: Screenshot | undefined,
  given: Given,
): Reply<z.output<typeof treeFields>> {
  const { rows, total, scrolledAway, cut } = reading;
  const { snapshot, superseded, changes } = takeSnapshot(context, window, reading, readOptions(given));
  const format = given.tree_format ?? (given.full_output ? "both" : "markdown");
  const tree = changes ? changes.join("\n") || "no change" : rows.map(lineOf).join("\n");
  const status = changes ? (changes.length > 0 ? "changed" : "unchanged") : "unknown_snapshot";
  const hidden = given.query === undefined && !given.full_output ? scrolledAway : 0;
  const text = [
    `Row [N] is element_token "${snapshot.id}:N".`,
    given.since !== undefined &&
      !changes &&
      "There is no such earlier read with these options, so this is the whole tree.",
    cut &&
      `The tree is cut (${cut}): ${rows.length} of ${total} rows read are shown. Narrow it with query, or raise the limit.`,
    hidden > 0 && `${hidden} parts are scrolled away; query reaches them.`,
    format === "elements" && !changes ? `${rows.length} elements.` : tree || "No row matches.",
  ];
  return {
    text: text.filter(Boolean).join("\n"),
    structured: {
      snapshot_id: snapshot.id,
      invalidated_snapshot_ids: superseded,
      ...(changes ? { tree_diff: tree } : format !== "elements" && { tree_markdown: tree }),
      ...(format !== "markdown" && { elements: rows.map((row) => toElementOutput(row, snapshot.id, shot)) }),
      ...(given.since !== undefined && { since_status: status }),
      element_count: rows.length,
      returned_element_count: rows.length,
      total_element_count: total,
      scrolled_away_count: scrolledAway,
      elements_complete: !cut,
      truncated: cut !== undefined,
      ...(cut && { truncation_reason: cut }),
    },
  };
}

async function readWindow(context: Context, given: Given): Promise<Reply<z.output<typeof output>>> {
  const { window } = await findWindow(context, given, "read");
  const capped = imageSize(window.bounds, given.max_image_dimension);
  const size = given.max_image_dimension === undefined ? imageSize(capped, given.max_dimension ?? 0) : capped;
  const { reading, screenshot, missing } = await together(
    given.include_accessibility_tree ? readRows(context, window, readOptions(given)) : undefined,
    given.include_screenshot ? shootWindow(context, window, size) : undefined,
  );
  const picture = screenshot && (await deliverScreenshot(screenshot, given.screenshot_out_file));
  const facts = given.verbose ? await context.backend.facts(window, context.deadline) : undefined;

  // Nothing can fail from here on, so the session's view changes only with a reply that reaches it.
  const tree = reading && treeReply(context, window, reading, screenshot, given);
  const capture =
    screenshot && !given.display_only
      ? context.session.addCapture({ windowId: window.id, area: window.bounds, image: size })
      : undefined;
  return {
    text: [
      describeWindow(window),
      picture && `The screenshot is ${size.width}x${size.height}.`,
      missing?.message,
      tree?.text,
    ]
      .filter(Boolean)
      .join("\n"),
    png: picture?.png,
    structured: {
      window_id: window.id,
      pid: window.pid ?? null,
      app_name: window.appName,
      window_title: window.title,
      window_bounds: window.bounds,
      minimized: window.minimized,
      off_space: window.offSpace,
      degraded: missing !== undefined,
      ...(missing && { degraded_reason: `${missing.code}: ${missing.message}` }),
      ...tree?.structured,
      ...(picture && { ...picture.fields, frame_scale: size.width / window.bounds.width }),
      ...(capture && { capture_id: capture.id }),
      ...(facts && {
        background_input: { pointer: facts.backgroundPointer, keys: facts.backgroundKeys, quirks: [...facts.quirks] },
      }),
    },
  };
}

export const get_window_state = defineTool({
  description: "Reads a window's accessibility tree and takes its screenshot, open menus included, without raising it.",
  readOnly: true,
  input,
  output,
  extraMs: ({ timeout_ms }) => timeout_ms,
  run(given, call) {
    checkCombination(given);
    return call.inSession((context) => readWindow(context, given));
  },
});
