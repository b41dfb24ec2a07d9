import { DriverError } from "../../../model/errors.js";
import type { Key, Modifier, PlainKey } from "../../../model/keys.js";
import { type Step, step } from "./steps.js";

/** A key, and the group and modifiers under which it gives some symbol. */
export interface Position {
  keysym: number;
  /** The character that the symbol stands for, or 0. */
  codePoint: number;
  keycode: number;
  group: number;
  modifiers: number;
  /** The modifiers that the key itself sets while it is held. */
  sets: number;
}

const SHIFT = 1;
const LOCK = 2;
const CONTROL = 4;
const MOD1 = 8;
const GROUP_SHIFT = 13;

const KEYSYMS: Record<PlainKey | Modifier, number> = {
  backspace: 0xff08,
  tab: 0xff09,
  enter: 0xff0d,
  pause: 0xff13,
  scrolllock: 0xff14,
  escape: 0xff1b,
  home: 0xff50,
  left: 0xff51,
  up: 0xff52,
  right: 0xff53,
  down: 0xff54,
  pageup: 0xff55,
  pagedown: 0xff56,
  end: 0xff57,
  printscreen: 0xff61,
  insert: 0xff63,
  menu: 0xff67,
  numlock: 0xff7f,
  kpenter: 0xff8d,
  kpmultiply: 0xffaa,
  kpadd: 0xffab,
  kpsubtract: 0xffad,
  kpdecimal: 0xffae,
  kpdivide: 0xffaf,
  shift: 0xffe1,
  ctrl: 0xffe3,
  capslock: 0xffe5,
  alt: 0xffe9,
  super: 0xffeb,
  delete: 0xffff,
};
const KP_0 = 0xffb0;
const F1 = 0xffbe;
const UNICODE = 0x1000000;

function keysymOfCodePoint(codePoint: number): number {
  return codePoint < 0x100 ? codePoint : UNICODE + codePoint;
}

export function keysymOf(key: Key): number {
  if ("name" in key) return KEYSYMS[key.name];
  if ("functionKey" in key) return F1 + key.functionKey - 1;
  if ("keypadDigit" in key) return KP_0 + key.keypadDigit;
  if (key.character === "\n" || key.character === "\t") return KEYSYMS[key.character === "\n" ? "enter" : "tab"];
  return keysymOfCodePoint(key.character.codePointAt(0) ?? 0);
}

/** Six numbers a position, as the addon writes them. */
export function decodePositions(numbers: Uint32Array): Position[] {
  return Array.from({ length: numbers.length / 6 }, (_, index) => {
    const [keysym = 0, codePoint = 0, keycode = 0, group = 0, modifiers = 0, sets = 0] = numbers.subarray(
      index * 6,
      index * 6 + 6,
    );
    return { keysym, codePoint, keycode, group, modifiers, sets };
  });
}

const maskOf = (keys: Position[]): number => keys.reduce((mask, { sets }) => mask | sets, 0);
const countBits = (mask: number): number => mask.toString(2).replaceAll("0", "").length;

/** Turns symbols into the steps that produce them under one keymap. */
export class Keyboard {
  readonly #positions = new Map<number, Position>();

  /** With `post`, keys are sent as synthetic events that carry their own modifier state. */
  constructor(
    private readonly all: Position[],
    readonly group: number,
    private readonly post: boolean,
  ) {
    const effort = ({ modifiers, group }: Position): number => countBits(modifiers) + (group === this.group ? 0 : 8);
    // Apps would take a symbol that needs Ctrl or Alt for a shortcut, and change the case of one under Caps Lock.
    const usable = all.filter(({ modifiers }) => !(modifiers & (LOCK | CONTROL | MOD1)));
    for (const position of usable.sort((a, b) => effort(b) - effort(a) || b.keycode - a.keycode)) {
      // Keypad and control keys also stand for characters, but are never the way to type them.
      const printable = position.codePoint > 0 && position.keysym >> 8 !== 0xff;
      this.#positions.set(printable ? keysymOfCodePoint(position.codePoint) : position.keysym, position);
    }
  }

  with(borrowed: Position[]): Keyboard {
    return new Keyboard([...this.all, ...borrowed], this.group, this.post);
  }

  has(keysym: number): boolean {
    return this.#positions.has(keysym);
  }

  #position(keysym: number): Position {
    const position = this.#positions.get(keysym);
    if (position) return position;
    throw new DriverError("delivery_failed", `The keyboard layout has no key for keysym 0x${keysym.toString(16)}.`);
  }

  #modifierKeys(modifiers: readonly Modifier[]): Position[] {
    return modifiers.map((modifier) => this.#position(KEYSYMS[modifier]));
  }

  /** Steps that hold modifiers down around something else, such as a click. */
  holding(modifiers: readonly Modifier[]): { down: Step[]; up: Step[] } {
    const keys = this.#modifierKeys(modifiers);
    return {
      down: keys.map(({ keycode }) => step.guardedKey(keycode)),
      up: keys.map(({ keycode }) => step.key(keycode, false)).reverse(),
    };
  }

  /** Has the same effect on a click with no key pressed. The seat puts the locks back. */
  locking(modifiers: readonly Modifier[]): Step {
    return step.lock(maskOf(this.#modifierKeys(modifiers)), this.group);
  }

  /** A press and release. `guarded` keeps them from any shortcut that the window manager has for them. */
  tap(keysym: number, modifiers: readonly Modifier[], guarded: boolean): Step[] {
    const position = this.#position(keysym);
    const { group, modifiers: level } = position;
    const needsShift = level & SHIFT && !modifiers.includes("shift");
    const keys = [...this.#modifierKeys(needsShift ? [...modifiers, "shift"] : modifiers), position];
    const locks = level & ~SHIFT;
    const event = ({ keycode }: Position, index: number, down: boolean): Step => {
      // An event's state is the one from just before it.
      if (this.post)
        return step.postedKey(
          keycode,
          down,
          maskOf(keys.slice(0, down ? index : index + 1)) | locks | (group << GROUP_SHIFT),
        );
      return down && guarded ? step.guardedKey(keycode) : step.key(keycode, down);
    };
    const steps = [
      ...keys.map((key, index) => event(key, index, true)),
      ...keys.map((key, index) => event(key, index, false)).reverse(),
    ];
    if (this.post) return steps;
    // AltGr, Num Lock and the group have no key that every layout agrees on, so they are locked for the moment.
    return locks || group !== this.group ? [step.lock(locks, group), ...steps, ...this.reset()] : steps;
  }

  /** Puts the keyboard in the state that `tap` starts from. */
  reset(): Step[] {
    return this.post ? [] : [step.lock(0, this.group)];
  }
}
