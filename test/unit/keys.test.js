import fc from "fast-check";
import { expect, test } from "vitest";
import { DriverError } from "../../src/model/errors.ts";
import { describeChord, MODIFIERS, parseChord } from "../../src/model/keys.ts";
import { holds } from "../support/property.js";

test.each([
  [["Return"], "enter"],
  [[" enter "], "enter"],
  [["\n"], "enter"],
  [["Ctrl+A"], "ctrl+a"],
  [["ctrl + shift + T"], "ctrl+shift+t"],
  [["ctrl-s"], "ctrl+s"],
  [["A"], "A"],
  [["ArrowLeft"], "left"],
  [["Left Arrow"], "left"],
  [["Page_Down"], "pagedown"],
  [["KP_Enter"], "kpenter"],
  [["Numpad7"], "kp7"],
  [["KeyQ"], "q"],
  [["F13"], "f13"],
  [["ctrl++"], "ctrl++"],
  [["ctrl+-"], "ctrl+-"],
  [["+"], "+"],
  [["Control_L", "plus"], "ctrl++"],
  [["s", "cmd", "Option"], "alt+super+s"],
  [["shift"], "shift"],
  [["ctrl", "shift"], "ctrl+shift"],
  [[" "], "space"],
  [["e\u0301"], "é"],
])("%j is %s", (written, chord) => {
  expect(describeChord(parseChord(written))).toBe(chord);
});

test.each([
  ["Escpe", /"escape"/],
  ["F25", /Unknown key/],
  ["constructor", /Unknown key/],
  ["\u0007", /Unknown key/],
  ["a+b", /exactly one/],
])("%j is refused", (written, message) => {
  expect(() => parseChord([written])).toThrow(message);
});

test("any text is a chord or a coded error", () =>
  holds(fc.array(fc.string({ unit: "binary", maxLength: 12 }), { maxLength: 3 }), (written) => {
    try {
      expect(parseChord(written).key).toBeDefined();
    } catch (error) {
      expect(error).toBeInstanceOf(DriverError);
    }
  }));

test("a chord's description reads back as the chord", () =>
  holds(
    fc.subarray([...MODIFIERS]),
    fc.constantFrom(..."az09+-,/é中", "space", "f24", "kp0", "delete"),
    (modifiers, key) => {
      const chord = parseChord([...modifiers, key]);
      expect(parseChord([describeChord(chord)])).toEqual(chord);
    },
  ));
