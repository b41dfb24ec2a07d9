// The plan for typing, played on a model of an X keyboard. What real apps make of it is in test/x11.
import fc from "fast-check";
import { expect, test } from "vitest";
import { Keyboard } from "../../src/platform/linux/input/keyboard.ts";
import { STEPS_PER_BURST, step } from "../../src/platform/linux/input/steps.ts";
import { typeText } from "../../src/platform/linux/input/typing.ts";
import { holds } from "../support/property.js";

const [SHIFT, ALT_GR, SHIFT_KEY] = [1, 128, 50];
const at = (character, keycode, modifiers = 0, group = 0) => ({
  keysym: character.codePointAt(0),
  codePoint: character.codePointAt(0),
  keycode,
  group,
  modifiers,
  sets: 0,
});
const LAYOUT = [
  { keysym: 0xffe1, codePoint: 0, keycode: SHIFT_KEY, group: 0, modifiers: 0, sets: SHIFT },
  at("a", 38),
  at("A", 38, SHIFT),
  at("æ", 38, ALT_GR),
  at("Æ", 38, ALT_GR | SHIFT),
  at("ф", 38, 0, 1),
  at(" ", 65),
];

async function play(text, spareKeys) {
  const layout = new Keyboard(LAYOUT, 0, false);
  const state = { typed: "", counted: 0, bound: [], locks: 0, group: 0, down: new Set() };
  await typeText(text, layout, false, {
    async borrow(keysyms) {
      state.bound = keysyms
        .slice(0, spareKeys)
        .map((keysym, index) => at(String.fromCodePoint(keysym & 0xffffff), 200 + index));
      return layout.with(state.bound);
    },
    async send(steps, count) {
      expect(steps.length).toBeLessThanOrEqual(STEPS_PER_BURST + 1);
      for (const [kind, a, b] of steps) {
        if (kind === step.lock(0, 0)[0]) [state.locks, state.group] = [a, b];
        else if (!b) state.down.delete(a);
        else if (state.down.add(a) && a !== SHIFT_KEY) {
          const modifiers = state.locks | (state.down.has(SHIFT_KEY) ? SHIFT : 0);
          const key = [...LAYOUT, ...state.bound].find(
            (each) => each.keycode === a && each.modifiers === modifiers && each.group === state.group,
          );
          state.typed += String.fromCodePoint(key.codePoint);
        }
      }
      // A kill between two bursts must find nothing held.
      expect([state.down.size, state.locks, state.group]).toEqual([0, 0, 0]);
      state.counted += count;
    },
  });
  return state;
}

test("any text comes out exactly, however few keys can be borrowed", () =>
  holds(
    fc.string({ unit: fc.constantFrom(..."aAæÆф 中文字😀é"), maxLength: 150, size: "max" }),
    fc.integer({ min: 1, max: 5 }),
    async (text, spareKeys) => {
      expect(await play(text, spareKeys)).toMatchObject({ typed: text, counted: [...text].length });
    },
  ));
