// Text by real keys, which is what a window with no tree gets, and any window in a layout that is not American.
import { execFileSync } from "node:child_process";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { TOOLKITS } from "../support/apps.js";
import { useApp, useStage } from "../support/stage.js";
import { xdotool } from "../support/xdotool.js";

const ASCII = String.fromCharCode(...Array.from({ length: 95 }, (_, index) => 32 + index));
const CJK = String.fromCharCode(...Array.from({ length: 300 }, (_, index) => 0x4e00 + index * 7));

const stage = useStage();
const setxkbmap = (...args) => execFileSync("setxkbmap", args, { env: stage.desktop.env });

/** What follows a newline in a one-line field can only be sent as keys. */
async function typeByKeys({ app, at }, text) {
  const result = await stage.ok("type_text", { ...at, text: `\n${text}` });
  expect(result.route).toBe("synthetic_events");
  await app.waitFor({ type: "change", name: "Name", value: text }, { timeout: 20_000 });
}

describe.each([
  ["us", ASCII],
  ["de", `${ASCII}äöüß€`],
  ["us,ru", `${ASCII}Привет`],
])("layout %s", (layout, text) => {
  beforeAll(async () => {
    // The master keyboard takes on the keymap of whichever device typed last.
    await xdotool(stage.desktop, "key", "Shift_L");
    setxkbmap("-layout", layout, "-option", "", "-option", "grp:sclk_toggle");
    if (layout.includes(",")) await xdotool(stage.desktop, "key", "78");
  });
  afterAll(() => setxkbmap("-layout", "us", "-option", ""));

  describe.each(TOOLKITS)("%s", (toolkit) => {
    const fixture = useApp(stage, toolkit);
    test("every character arrives", () => stage.unnoticed(() => typeByKeys(fixture, text)));
  });
});

describe.each(TOOLKITS)("%s", (toolkit) => {
  const fixture = useApp(stage, toolkit);

  test("300 characters that no layout has arrive in order, and the keymap is put back", { timeout: 90_000 }, () =>
    stage.unnoticed(() => typeByKeys(fixture, CJK)),
  );

  test("a Ctrl that the person holds stays theirs", async () => {
    await stage.person.hold("ctrl");
    onTestFinished(() => stage.person.release("ctrl"));
    await typeByKeys(fixture, "Plain");
    await stage.person.type("z");
    expect(stage.person.events.at(-1)).toMatchObject({ type: "key", key: "z", modifiers: ["ctrl"] });
  });

  test.each([
    ["KP_Enter", /enter|return/],
    ["F13", /f13|^\0$/],
    ["Page_Down", /page_?down|next/],
    ["ArrowLeft", /left/],
  ])("%s is understood", async (key, name) => {
    await stage.unnoticed(() => stage.ok("press_key", { ...fixture.at, key }));
    expect((await fixture.app.waitFor({ type: "key" })).key).toMatch(name);
  });

  test("the window manager's shortcuts do not fire", async () => {
    await stage.unnoticed(async () => {
      await stage.ok("hotkey", { ...fixture.at, keys: ["super", "d"] });
      await stage.ok("hotkey", { ...fixture.at, keys: ["alt", "tab"] });
      await fixture.app.waitFor({ type: "key", key: "d" });
    });
  });
});

describe("Alt+F4", () => {
  const fixture = useApp(stage, "gtk3");

  test("reaches the app as a key, and closes nobody's window", async () => {
    await stage.unnoticed(() => stage.ok("hotkey", { ...fixture.at, keys: ["Alt+F4"] }));
    await fixture.app.waitFor({ type: "key", key: "f4", modifiers: ["alt"] });
  });
});
