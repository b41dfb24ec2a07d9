import { z } from "zod";
import type { Action } from "../driver/action.js";
import type { Address } from "../driver/address.js";
import { pressKeys, typeText } from "../driver/keyboard.js";
import { perform } from "../driver/perform.js";
import * as pointer from "../driver/pointer.js";
import { setValue } from "../driver/set-value.js";
import type { Button } from "../model/backend.js";
import { DriverError } from "../model/errors.js";
import { parseChord, parseModifiers } from "../model/keys.js";
import { LIMITS, TIMES } from "../model/limits.js";
import type { Outcome } from "../model/outcome.js";
import { textToEnter } from "../model/text.js";
import { addressArgs, elementArgs, modeArgs, scopeArgs, toAddress, windowArgs } from "./addressing.js";
import { type ActionResult, actionReply, actionResult } from "./results.js";
import { args, type Call, defineTool, type Reply } from "./tool.js";

const keyName = z.string().min(1).max(64);
const button = z.enum(["left", "right", "middle"]).default("left").describe("The mouse button.");
const modifier = z.array(keyName).max(8).default([]).describe("Keys to hold: ctrl, shift, alt, super.");
const acting = { readOnly: false, output: actionResult };

async function act(
  call: Call,
  address: Address,
  run: (action: Action) => Promise<Outcome>,
): Promise<Reply<ActionResult>> {
  return actionReply(await call.inSession((context) => perform(context, address, run)));
}

function clickAt(
  call: Call,
  address: Address,
  button: Button,
  count: number,
  modifier: string[],
): Promise<Reply<ActionResult>> {
  if (!address.element && address.points.length === 0) {
    throw new DriverError("invalid_arguments", "Say what to click: an element_token, a role and name, or x and y.");
  }
  const click = { button, count, modifiers: parseModifiers(modifier) };
  return act(call, address, (action) => pointer.click(action, click));
}

function timeToType(text: string): number {
  return Math.min(text.length, LIMITS.text) * TIMES.perCharacterMs;
}

export const click = defineTool({
  ...acting,
  description: "Clicks an element or a point. A click on a point is always a real pointer event.",
  input: args({
    ...addressArgs,
    button,
    count: z.int().min(1).max(3).default(1).describe("2 is a double click."),
    modifier,
  }),
  run: (given, call) => clickAt(call, toAddress(given), given.button, given.count, given.modifier),
});

export const double_click = defineTool({
  ...acting,
  description: "Double-clicks an element or a point.",
  input: args(addressArgs),
  run: (given, call) => clickAt(call, toAddress(given), "left", 2, []),
});

export const right_click = defineTool({
  ...acting,
  description: "Right-clicks an element or a point. A menu that opens is part of the window's next read.",
  input: args({ ...addressArgs, modifier }),
  run: (given, call) => clickAt(call, toAddress(given), "right", 1, given.modifier),
});

export const drag = defineTool({
  ...acting,
  description: "Presses a button at one point of a window, moves to another, and releases it.",
  input: args({
    ...windowArgs,
    from_x: z.number().describe("Where it starts, in pixels of the screenshot."),
    from_y: z.number(),
    to_x: z.number().describe("Where it ends."),
    to_y: z.number(),
    button,
    modifier,
    steps: z.int().min(1).max(200).default(20).describe("How many moves lie between the two."),
    duration_ms: z
      .int()
      .min(0)
      .max(10_000)
      .optional()
      .describe("How long it takes. By default, as fast as the app follows."),
    ...scopeArgs,
    ...modeArgs,
  }),
  extraMs: ({ duration_ms = 0 }) => duration_ms,
  run(given, call) {
    const address = toAddress(given, [
      { x: given.from_x, y: given.from_y },
      { x: given.to_x, y: given.to_y },
    ]);
    const how = {
      button: given.button,
      modifiers: parseModifiers(given.modifier),
      steps: given.steps,
      durationMs: given.duration_ms,
    };
    return act(call, address, (action) => pointer.drag(action, how));
  },
});

export const scroll = defineTool({
  ...acting,
  description: "Turns the mouse wheel over an element, a point, or else the middle of the window.",
  input: args({
    ...addressArgs,
    direction: z.enum(["up", "down", "left", "right"]),
    amount: z.int().min(1).max(50).default(3).describe("How many lines or pages."),
    by: z
      .enum(["line", "page"])
      .default("line")
      .describe("A line is one notch. A page is about the size of the element or window."),
  }),
  run: (given, call) =>
    act(call, toAddress(given), (action) => pointer.scroll(action, given.direction, given.amount, given.by)),
});

export const type_text = defineTool({
  ...acting,
  description:
    "Enters text at the caret, over any selection: of an element, of what a click at a point focuses, or else of " +
    "whatever has the window's focus. In a one-line field, a newline presses Enter and a tab presses Tab.",
  input: args({ ...addressArgs, text: z.string().min(1).describe("Any Unicode text.") }),
  extraMs: ({ text }) => timeToType(text),
  run(given, call) {
    const text = textToEnter(given.text);
    return act(call, toAddress(given), (action) => typeText(action, text));
  },
});

function press(call: Call, address: Address, keys: string[]): Promise<Reply<ActionResult>> {
  const chord = parseChord(keys);
  // Apps there ignore Super, and type the letter into the document.
  if (process.platform !== "darwin" && chord.modifiers.includes("super") && /\b(cmd|command)\b/i.test(keys.join(" "))) {
    throw new DriverError(
      "invalid_arguments",
      'Shortcuts on this system use ctrl, not cmd. For the Super key, write "super".',
    );
  }
  return act(call, address, (action) => pressKeys(action, chord));
}

export const press_key = defineTool({
  ...acting,
  description: "Presses one key in a window, after focusing the element or clicking the point if one is given.",
  input: args({
    ...addressArgs,
    key: keyName.describe("A character, or a name such as Return, ArrowLeft, Page_Down or F5."),
    modifiers: modifier,
  }),
  run: (given, call) => press(call, toAddress(given), [...given.modifiers, given.key]),
});

export const hotkey = defineTool({
  ...acting,
  description: "Presses a key with modifiers held. In the background it reaches the app, never the window manager.",
  input: args({
    ...addressArgs,
    keys: z.union([z.array(keyName).min(1).max(8), keyName]).describe('Such as ["ctrl", "s"] or "Ctrl+S".'),
  }),
  run: (given, call) => press(call, toAddress(given), [given.keys].flat()),
});

export const set_value = defineTool({
  ...acting,
  description: "Replaces a field's text, or sets a slider, a spin button or a check mark, and reads it back.",
  input: args({
    ...windowArgs,
    ...elementArgs,
    ...modeArgs,
    value: z.union([z.string(), z.number(), z.boolean()]).describe("Text, a number, or true or false."),
  }),
  extraMs: ({ value }) => timeToType(String(value)),
  run(given, call) {
    const value = textToEnter(String(given.value));
    return act(call, toAddress(given), (action) => setValue(action, value));
  },
});
