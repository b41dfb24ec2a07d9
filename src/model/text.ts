import { DriverError } from "./errors.js";
import { LIMITS } from "./limits.js";

/** At most `length` UTF-16 units of the text, never ending in half a character. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : text.slice(0, length).replace(/[\ud800-\udbff]$/, "");
}

// JSON leaves these as they are, though they end a line or reorder what is around them.
const LAYOUT_CONTROLS = /[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** Foreign text as a one-line JSON string, so that it cannot pass for anything around it. */
export function quote(text: string, length = Number.POSITIVE_INFINITY): string {
  const shown = text.length > length ? `${clip(text, length)}…` : text;
  return JSON.stringify(shown).replace(
    LAYOUT_CONTROLS,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Text that is about to be entered into an app, with every kind of line ending as one newline. */
export function textToEnter(text: string): string {
  if (text.length > LIMITS.text) {
    throw new DriverError("limit_exceeded", `The text has ${text.length} characters; the limit is ${LIMITS.text}.`);
  }
  const entered = text.replace(/\r\n?/g, "\n");
  const untypable = /(?![\n\t])[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}]/u.exec(entered);
  if (untypable) {
    const code = untypable[0].codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
    throw new DriverError(
      "invalid_arguments",
      `The text holds U+${code} at index ${untypable.index}, which is not a character that can be typed. ` +
        "Use press_key for control keys.",
    );
  }
  return entered;
}

/** A label as people would match it: case, spacing and the spelling of an ellipsis do not count. */
export function comparable(label: string): string {
  return label.normalize("NFKC").replace(/\s+/g, " ").trim().toLowerCase();
}
