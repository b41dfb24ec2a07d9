import fc from "fast-check";
import { expect, test } from "vitest";
import { judgeText } from "../../src/driver/text-verdict.ts";
import { comparable, quote, textToEnter } from "../../src/model/text.ts";
import { toIndex, toOffset } from "../../src/platform/linux/atspi/elements.ts";
import { holds, typable } from "../support/property.js";

const field = (value, start = value.length, end = start) => ({ value, text: { length: value.length, start, end } });
const entered = typable.filter((text) => text !== "");

test("quoted text is one well-formed line that reads back as itself", () =>
  holds(
    fc.string({
      unit: fc.oneof(
        fc.string({ unit: "binary", minLength: 1, maxLength: 1 }),
        fc.constantFrom("\u2028", "\u0085", "\u202e", "\ud83d", '"'),
      ),
    }),
    fc.nat(20),
    (text, length) => {
      expect(JSON.parse(quote(text))).toBe(text);
      expect(quote(text, length)).not.toMatch(/[\n\r\u0085\u2028\u2029\u202e]/);
      expect(quote(text, length).isWellFormed()).toBe(true);
    },
  ));

test("every kind of line ending is entered as one newline", () => {
  expect(textToEnter("a\r\nb\rc\nd")).toBe("a\nb\nc\nd");
});

test("labels match however they are spaced, cased or dotted", () => {
  expect(comparable(" Save\u00a0 As… ")).toBe(comparable("save as..."));
});

test("text is confirmed when, and only when, the field holds it in place of the selection", () =>
  holds(typable, typable, typable, entered, typable, (head, selected, tail, text, other) => {
    const before = field(head + selected + tail, head.length, head.length + selected.length);
    expect(judgeText(before, text, field(head + text + tail)).effect).toBe("confirmed");
    if (other !== head + text + tail) expect(judgeText(before, text, field(other)).effect).not.toBe("confirmed");
  }));

test("a field that did not change at all confirms nothing that was typed into it", () =>
  holds(typable, typable, entered, (head, selected, text) => {
    const before = field(head + selected, head.length, head.length + selected.length);
    for (const typed of [text, selected || text]) expect(judgeText(before, typed, before).effect).not.toBe("confirmed");
  }));

test("a part that arrived is counted in characters", () => {
  expect(judgeText(field("ab", 1), "😀xyz", field("a😀xb"))).toMatchObject({ effect: "partial", deliveredCount: 2 });
});

test("offsets in code points and indices convert both ways", () =>
  holds(typable, typable, (head, tail) => {
    const toolkit = { offsets: "code_points" };
    expect(toOffset(head + tail, head.length, toolkit)).toBe([...head].length);
    expect(toIndex(head + tail, [...head].length, toolkit)).toBe(head.length);
  }));
