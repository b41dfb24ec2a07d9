import type { KeyChord } from "../../../model/keys.js";
import { type Keyboard, keysymOf } from "./keyboard.js";
import { STEPS_PER_BURST, type Step } from "./steps.js";

/** What `type` needs of a seat. */
export interface Typist {
  /** Sends one burst, which enters `count` characters, and waits until the app has handled it. */
  send(steps: Step[], count: number, usesBorrowedKeys: boolean): Promise<void>;
  /** The keyboard with as many of these symbols added, from the first on, as there are spare keys for. */
  borrow(keysyms: number[]): Promise<Keyboard>;
}

/** More than any keymap has room for. */
const MOST_BORROWED = 256;
/** A guarded press is several requests. */
const GUARDED_WEIGHT = 3;

const characterKeysym = (character: string): number => keysymOf({ character });

/** Ctrl+Shift+U, the code point in hexadecimal, and a space. Undefined where the layout lacks one of those keys. */
function hexEntry(keyboard: Keyboard, character: string): Step[] | undefined {
  const keysyms = [..."u", ...(character.codePointAt(0) ?? 0).toString(16), " "].map(characterKeysym);
  if (!keysyms.every((keysym) => keyboard.has(keysym))) return undefined;
  return keysyms.flatMap((keysym, index) => keyboard.tap(keysym, index === 0 ? ["ctrl", "shift"] : [], index === 0));
}

function missingAhead(characters: string[], from: number, layout: Keyboard): number[] {
  const missing = new Set<number>();
  for (let at = from; at < characters.length && at < from + 16 * MOST_BORROWED && missing.size < MOST_BORROWED; at++) {
    const keysym = characterKeysym(characters[at] ?? "");
    if (!layout.has(keysym)) missing.add(keysym);
  }
  return [...missing];
}

/** Types by the layout's own keys, then by hexadecimal entry where the field takes it, and last by borrowed keys. */
export async function typeText(text: string, layout: Keyboard, takesHex: boolean, typist: Typist): Promise<void> {
  const characters = [...text];
  let keyboard = layout;
  let hex = takesHex;
  let burst = { steps: layout.reset(), count: 0, weight: 0 };
  const flush = async (): Promise<void> => {
    if (burst.count > 0) await typist.send(burst.steps, burst.count, keyboard !== layout);
    burst = { steps: layout.reset(), count: 0, weight: 0 };
  };

  for (const [index, character] of characters.entries()) {
    const keysym = characterKeysym(character);
    const byHex = hex && !keyboard.has(keysym) ? hexEntry(keyboard, character) : undefined;
    if (!byHex && !keyboard.has(keysym)) {
      await flush();
      keyboard = await typist.borrow(missingAhead(characters, index, layout));
    }
    const steps = byHex ?? keyboard.tap(keysym, [], false);
    const weight = steps.length + (byHex ? 3 * GUARDED_WEIGHT : 0);
    if (burst.weight + weight > STEPS_PER_BURST) await flush();
    burst.steps.push(...steps);
    burst.weight += weight;
    burst.count++;
    // After a Tab the focus may be on anything, and Ctrl+Shift+U is only text in a text field.
    hex &&= character !== "\t";
  }
  await flush();
}

export async function pressChord({ key, modifiers }: KeyChord, layout: Keyboard, typist: Typist): Promise<void> {
  const keysym = keysymOf(key);
  const keyboard = layout.has(keysym) ? layout : await typist.borrow([keysym]);
  await typist.send([...keyboard.reset(), ...keyboard.tap(keysym, modifiers, true)], 1, keyboard !== layout);
}
