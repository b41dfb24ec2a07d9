import fc from "fast-check";
import { expect, test } from "vitest";
import { DriverError } from "../../src/model/errors.ts";
import { chooseRoute, ruleOut } from "../../src/routing/choose.ts";
import { holds } from "../support/property.js";

const flags = (...names) => Object.fromEntries(names.map((name) => [name, fc.boolean()]));
const rarely = fc.integer({ min: 0, max: 7 }).map((roll) => roll === 3);
const ABILITIES = [
  "reachable",
  "pressable",
  "pressIsSlow",
  "pressMayGrab",
  "editable",
  "multiline",
  "writableText",
  "writableNumber",
  "checkable",
];

const intents = fc.record({
  kind: fc.constantFrom("click", "scroll", "drag", "type", "key", "set_value"),
  mode: fc.constantFrom("background", "foreground"),
  button: fc.constantFrom("left", "right"),
  ...flags("plain", "commits", "timed"),
});
const facts = fc.record({
  locked: rarely,
  blockedByModal: rarely,
  minimized: rarely,
  offSpace: rarely,
  backgroundPointer: fc.constantFrom("own", "borrowed", "none"),
  ...flags("backgroundKeys", "foregroundInput", "inputWhileHidden"),
  quirks: fc.subarray(["drops_background_pointer", "coerces_right_click", "minimized_drops_commit"]),
  element: fc.option(
    fc.record({
      ...flags(...ABILITIES),
      enabled: rarely.map((off) => !off),
      focus: fc.constantFrom("held", "request", "click", "none"),
    }),
    { nil: undefined },
  ),
});

test("a method is chosen only where the facts allow it", () =>
  holds(intents, facts, (intent, facts) => {
    const method = chooseRoute(intent, facts);
    if (method instanceof DriverError) return expect(method.code).not.toBe("internal_error");
    const { element } = facts;
    const shown = facts.inputWhileHidden || !(facts.minimized || facts.offSpace);
    const raw = (background) => shown && (intent.mode === "background" ? background : facts.foregroundInput);
    const allowed = {
      press: element?.pressable,
      insert: element?.writableText,
      write_text: element?.writableText,
      write_number: element?.writableNumber,
      pointer: raw(facts.backgroundPointer !== "none") && element?.reachable !== false,
      keys: raw(facts.backgroundKeys) && element?.focus !== "none",
      retype: raw(facts.backgroundKeys) && element?.editable,
    };
    expect(allowed[method]).toBe(true);
    expect(facts.locked || facts.blockedByModal).toBe(false);
  }));

test("a click at a point, or with any button, count or modifier, is never an accessibility action", () =>
  holds(intents, facts, (intent, facts) => {
    expect(chooseRoute({ ...intent, kind: "click" }, { ...facts, element: undefined })).not.toBe("press");
    expect(chooseRoute({ ...intent, kind: "click", plain: false }, facts)).not.toBe("press");
  }));

test("ruling methods out never tries one twice", () =>
  holds(intents, facts, (intent, start) => {
    const tried = [];
    for (let facts = start; facts; facts = ruleOut(tried.at(-1), facts)) {
      const method = chooseRoute(intent, facts);
      if (method instanceof DriverError) break;
      expect(tried).not.toContain(method);
      tried.push(method);
    }
  }));

const ORDINARY = {
  locked: false,
  blockedByModal: false,
  minimized: false,
  offSpace: false,
  backgroundPointer: "own",
  backgroundKeys: true,
  foregroundInput: true,
  inputWhileHidden: true,
  quirks: [],
};
const CLICK = { kind: "click", button: "left", plain: true };

test.each([
  [CLICK, { locked: true }, "desktop_locked", "desktop_locked"],
  [CLICK, { quirks: ["drops_background_pointer"] }, "background_unavailable", "pointer"],
  [
    { ...CLICK, button: "right", plain: false },
    { quirks: ["coerces_right_click"] },
    "background_unavailable",
    "pointer",
  ],
  [{ kind: "key", commits: false }, { backgroundKeys: false }, "background_unavailable", "keys"],
  [
    { kind: "key", commits: true },
    { minimized: true, quirks: ["minimized_drops_commit"] },
    "window_minimized",
    "window_minimized",
  ],
  [{ kind: "key", commits: false }, { minimized: true, quirks: ["minimized_drops_commit"] }, "keys", "keys"],
])("%j with %j is %s in the background and %s in the foreground", (intent, facts, ...outcomes) => {
  const routes = ["background", "foreground"].map((mode) =>
    chooseRoute({ ...intent, mode }, { ...ORDINARY, ...facts }),
  );
  expect(routes.map((route) => route.code ?? route)).toEqual(outcomes);
});
