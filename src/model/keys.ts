import { DriverError } from "./errors.js";
import { didYouMean } from "./suggest.js";
import { quote } from "./text.js";

export const MODIFIERS = ["ctrl", "shift", "alt", "super"] as const;
export type Modifier = (typeof MODIFIERS)[number];

const PLAIN_KEYS = [
  "enter",
  "tab",
  "escape",
  "backspace",
  "delete",
  "insert",
  "home",
  "end",
  "pageup",
  "pagedown",
  "up",
  "down",
  "left",
  "right",
  "capslock",
  "numlock",
  "scrolllock",
  "printscreen",
  "pause",
  "menu",
  "kpenter",
  "kpadd",
  "kpsubtract",
  "kpmultiply",
  "kpdivide",
  "kpdecimal",
] as const;

export type PlainKey = (typeof PLAIN_KEYS)[number];

export type Key =
  { name: PlainKey | Modifier } | { functionKey: number } | { keypadDigit: number } | { character: string };

export interface KeyChord {
  key: Key;
  modifiers: Modifier[];
}

const ALIASES: Record<string, PlainKey | Modifier> = {
  return: "enter",
  esc: "escape",
  del: "delete",
  forwarddelete: "delete",
  ins: "insert",
  pgup: "pageup",
  prior: "pageup",
  pgdn: "pagedown",
  pgdown: "pagedown",
  next: "pagedown",
  print: "printscreen",
  prtsc: "printscreen",
  contextmenu: "menu",
  apps: "menu",
  control: "ctrl",
  ctl: "ctrl",
  option: "alt",
  opt: "alt",
  meta: "super",
  win: "super",
  windows: "super",
  cmd: "super",
  command: "super",
};

const CHARACTER_NAMES: Record<string, string> = {
  space: " ",
  spacebar: " ",
  plus: "+",
  minus: "-",
  dash: "-",
  hyphen: "-",
  equal: "=",
  equals: "=",
  comma: ",",
  period: ".",
  dot: ".",
  slash: "/",
  backslash: "\\",
  semicolon: ";",
  colon: ":",
  apostrophe: "'",
  quote: "'",
  grave: "`",
  backquote: "`",
  backtick: "`",
  bracketleft: "[",
  bracketright: "]",
  underscore: "_",
  asterisk: "*",
  question: "?",
};

const NAMED_KEYS = new Map<string, Key>([
  ...[...PLAIN_KEYS, ...MODIFIERS].map((name): [string, Key] => [name, { name }]),
  ...Object.entries(ALIASES).map(([alias, name]): [string, Key] => [alias, { name }]),
  ...Object.entries(CHARACTER_NAMES).map(([name, character]): [string, Key] => [name, { character }]),
  ...Array.from({ length: 24 }, (_, index): [string, Key] => [`f${index + 1}`, { functionKey: index + 1 }]),
  ...Array.from({ length: 10 }, (_, digit): [string, Key] => [`kp${digit}`, { keypadDigit: digit }]),
]);

function parseKey(written: string): Key {
  if (written === "\n" || written === "\t") return { name: written === "\n" ? "enter" : "tab" };
  const trimmed = (written.trim() || written).normalize("NFC");
  if (/^\P{C}$/u.test(trimmed)) return { character: trimmed };
  // X, the DOM and people each have their own spelling: Page_Down, ArrowLeft, KeyA, Control_L, Numpad1.
  const name = trimmed
    .toLowerCase()
    .replace(/[\s_-]/g, "")
    .replace(/^(arrow|key|digit)(?=.)|(?<=.)arrow$/, "")
    .replace(/^numpad/, "kp")
    .replace(/(?<=^(control|ctrl|shift|alt|super|meta))(l|left)$/, "");
  const key = /^[a-z0-9]$/.test(name) ? { character: name } : NAMED_KEYS.get(name);
  if (key) return key;
  throw new DriverError(
    "invalid_arguments",
    `Unknown key ${quote(written, 40)}.${didYouMean(name, NAMED_KEYS.keys())}`,
  );
}

function asModifier(key: Key): Modifier | undefined {
  return "name" in key ? MODIFIERS.find((modifier) => modifier === key.name) : undefined;
}

export function parseModifiers(written: readonly string[]): Modifier[] {
  const modifiers = written.map((name) => {
    const modifier = asModifier(parseKey(name));
    if (modifier) return modifier;
    throw new DriverError("invalid_arguments", `${quote(name, 40)} is not one of ${MODIFIERS.join(", ")}.`);
  });
  return [...new Set(modifiers)];
}

/** Reads `["ctrl", "a"]`, `["Ctrl+A"]` and `["ctrl-a"]` alike: any number of modifiers and one other key. */
export function parseChord(written: readonly string[]): KeyChord {
  const separator = /(?<=[^+])\+(?=.)|(?<=\b(?:ctrl|control|shift|alt|option|super|meta|win|cmd))-(?=.)/i;
  const keys = written.flatMap((part) => part.split(separator)).map(parseKey);
  const others = keys.filter((key) => !asModifier(key));
  const key = others[0] ?? keys.at(-1);
  if (!key || others.length > 1) {
    throw new DriverError("invalid_arguments", "A chord is any number of modifiers and exactly one other key.");
  }
  const modifiers = MODIFIERS.filter((name) => name !== asModifier(key) && keys.some((k) => asModifier(k) === name));
  // "Ctrl+A" names the key, as a menu does; it does not ask for Shift.
  const lower = "character" in key && modifiers.length > 0 ? key.character.toLowerCase() : "";
  return { key: lower.length === 1 ? { character: lower } : key, modifiers };
}

export function describeChord({ key, modifiers }: KeyChord): string {
  if ("name" in key) return [...modifiers, key.name].join("+");
  if ("character" in key) return [...modifiers, key.character === " " ? "space" : key.character].join("+");
  return [...modifiers, "functionKey" in key ? `f${key.functionKey}` : `kp${key.keypadDigit}`].join("+");
}
