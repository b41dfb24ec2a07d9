import type { ElementDetail } from "../model/elements.js";
import { DriverError } from "../model/errors.js";
import { confirmedBy, type Outcome, type Verdict } from "../model/outcome.js";
import type { Method } from "../routing/facts.js";
import type { Action } from "./action.js";
import { focusOn, withTrueFocus } from "./focus.js";
import { verifyText } from "./keyboard.js";
import { PLAIN_CLICK, sendClick, verifyState } from "./pointer.js";
import { nameOf } from "./rows.js";
import { readBack } from "./verify.js";

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const TRUE_WORDS = ["true", "on", "yes", "1", "checked"];
const FALSE_WORDS = ["false", "off", "no", "0", "unchecked"];

/** The value is not repeated, as it may be a password. */
function invalid(element: ElementDetail, takes: string): DriverError {
  return new DriverError("invalid_arguments", `The ${nameOf(element)} takes ${takes}.`);
}

async function writeNumber(action: Action, element: ElementDetail, value: string): Promise<Verdict> {
  const { value: was = Number.NaN, minimum = 0, maximum = 0 } = element.number ?? {};
  if (!DECIMAL.test(value.trim())) throw invalid(element, "a number such as 12 or 0.5");
  const number = Number(value);
  if (minimum < maximum && (number < minimum || number > maximum)) throw invalid(element, `${minimum} to ${maximum}`);

  await action.act(element, { kind: "write_number", number });
  // Some toolkits keep the number in single precision.
  const holds = (now: ElementDetail): boolean => Math.fround(now.number?.value ?? Number.NaN) === Math.fround(number);
  const now = await readBack(action, element, holds);
  if (!now) return { effect: "unverifiable", why: "The element can no longer be read" };
  if (holds(now)) return confirmedBy(`the value is ${number}`);
  return {
    effect: now.number?.value === was ? "suspected_noop" : "unverifiable",
    why: `The value is ${now.number?.value}`,
  };
}

async function setChecked(action: Action, element: ElementDetail, method: Method, value: string): Promise<Verdict> {
  const word = value.trim().toLowerCase();
  const wanted = TRUE_WORDS.includes(word);
  if (!wanted && !FALSE_WORDS.includes(word)) throw invalid(element, '"true" or "false"');
  if (element.checked === wanted) return confirmedBy(`checked was already ${wanted}, so nothing was sent`);
  if (!wanted && element.role.includes("radio")) {
    throw new DriverError("set_value_unavailable", "A radio button is cleared by setting another of its group.");
  }
  await sendClick(action, element, method, PLAIN_CLICK);
  return verifyState(action, element, "checked");
}

async function replaceText(action: Action, element: ElementDetail, method: Method, text: string): Promise<Verdict> {
  if (!element.facts.multiline && text.includes("\n")) throw invalid(element, "one line");
  const length = element.text?.length ?? 0;
  if (method === "write_text") {
    await action.act(element, { kind: "write_text", text });
  } else {
    if (text.includes("\t")) throw invalid(element, "its text by keys, so no tab character");
    const focused = await focusOn(action, await withTrueFocus(action, element));
    if (length > 0) await action.act(focused, { kind: "select_text", start: 0, end: length });
    if (text !== "") await action.input({ kind: "text", text, intoField: true });
    else if (length > 0) await action.input({ kind: "keys", chord: { key: { name: "backspace" }, modifiers: [] } });
  }
  return verifyText(action, { ...element, text: { length, start: 0, end: length } }, text);
}

export async function setValue(action: Action, value: string): Promise<Outcome> {
  const { element } = action.target;
  if (!element) throw new DriverError("invalid_arguments", "Address the element whose value is to be set.");
  const verdict = await action.route({ kind: "set_value" }, element, (method) => {
    if (method === "write_number") return writeNumber(action, element, value);
    if (method === "press" || method === "pointer") return setChecked(action, element, method, value);
    return replaceText(action, element, method, value);
  });
  return action.outcome(`Set ${nameOf(element)}`, verdict);
}
