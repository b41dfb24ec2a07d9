import { mkdir, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, resolve } from "node:path";
import { z } from "zod";
import { type Screenshot, shootScreen } from "../driver/observe.js";
import { DriverError } from "../model/errors.js";
import { args, defineTool } from "./tool.js";

export const imageEdge = z.int().min(0).max(65_535).optional();

export const outFile = z
  .string()
  .regex(/\.png$/i, "must end in .png")
  .optional()
  .describe("Writes the PNG to this file, for its owner alone, in place of the reply. Missing folders are made.");

export const screenshotFields = z.object({
  screenshot_width: z.int(),
  screenshot_height: z.int(),
  screenshot_file_path: z.string().optional(),
});

async function save(png: Buffer, file: string): Promise<string> {
  const path = resolve(file.replace(/^~(?=\/)/, homedir()));
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, png, { mode: 0o600 });
    return path;
  } catch (cause) {
    throw new DriverError("write_failed", `The screenshot could not be saved: ${DriverError.from(cause).message}`, {
      cause,
    });
  }
}

/** The picture as a reply carries it: as bytes, or as the name of a file. */
export async function deliverScreenshot(
  { png, image }: Screenshot,
  file: string | undefined,
): Promise<{ png?: Buffer; fields: z.output<typeof screenshotFields> }> {
  const size = { screenshot_width: image.width, screenshot_height: image.height };
  return file === undefined
    ? { png, fields: size }
    : { fields: { ...size, screenshot_file_path: await save(png, file) } };
}

export const get_desktop_state = defineTool({
  description: 'Takes a screenshot of the whole screen. Actions with scope "desktop" take their coordinates from it.',
  readOnly: true,
  input: args({
    max_image_dimension: imageEdge.describe("Caps the long side in pixels. By default, or with 0, it is full size."),
    screenshot_out_file: outFile,
  }),
  output: screenshotFields.extend({
    capture_id: z.string(),
    screen_width: z.int(),
    screen_height: z.int(),
    scale_factor: z.number(),
    platform: z.string(),
  }),
  run: ({ max_image_dimension = 0, screenshot_out_file }, call) =>
    call.inSession(async (context) => {
      const screenshot = await shootScreen(context, max_image_dimension);
      const { area, image } = screenshot;
      const { png, fields } = await deliverScreenshot(screenshot, screenshot_out_file);
      return {
        text: `The screen is ${area.width}x${area.height}; the screenshot is ${image.width}x${image.height}.`,
        png,
        structured: {
          ...fields,
          capture_id: context.session.addCapture({ windowId: undefined, area, image }).id,
          screen_width: area.width,
          screen_height: area.height,
          scale_factor: image.width / area.width,
          platform: process.platform,
        },
      };
    }),
});
