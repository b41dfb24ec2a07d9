// What a result claims, against what the app recorded.
import { describe, expect, test } from "vitest";
import { useApp, useStage } from "../support/stage.js";

const stage = useStage();

describe.each(["gtk3", "gtk4", "qt", "chromium"])("%s", (toolkit) => {
  const fixture = useApp(stage, toolkit);
  const act = (tool, name, args) => stage.unnoticed(() => stage.ok(tool, { ...fixture.at, name, ...args }));
  const value = async (name) => (await fixture.app.state()).values[name];

  test.each([
    ["Name", "Grüße 世界 😀"],
    ["Name", "  "],
    ["Notes", "one\ntwo 😀\nthree"],
    ["Quantity", 42],
    ["Volume", 17],
    ["Subscribe", true],
    ["Large", true],
  ])("set_value on %s to %j is confirmed", async (name, wanted) => {
    const result = await act("set_value", name, { value: wanted });
    expect(result).toMatchObject({ effect: "confirmed", evidence: [{ kind: "value_readback" }] });
    expect(await value(name)).toBe(wanted);
  });

  test("set_value replaces text, and clears it", async () => {
    await fixture.app.command("set", "Name", "old 😀 text");
    expect((await act("set_value", "Name", { value: "new" })).effect).toBe("confirmed");
    expect(await value("Name")).toBe("new");
    expect((await act("set_value", "Name", { value: "" })).effect).toBe("confirmed");
    expect(await value("Name")).toBe("");
  });

  test("setting a check mark that is already so sends nothing", async () => {
    expect((await act("set_value", "Subscribe", { value: "off" })).effect).toBe("confirmed");
    expect(await value("Subscribe")).toBe(false);
    expect(fixture.app.events).toEqual([]);
  });

  test("text goes on where the last text ended, past characters of every width", async () => {
    await fixture.app.command("set", "Notes", "é😀");
    for (const text of ["中😀", "b\r\nc"]) expect((await act("type_text", "Notes", { text })).effect).toBe("confirmed");
    expect(await value("Notes")).toBe("é😀中😀b\nc");
  });

  test("text goes in at the caret, and over a selection", async () => {
    await act("type_text", "Name", { text: "😀abc" });
    await act("press_key", "Name", { key: "ArrowLeft" });
    await act("hotkey", "Name", { keys: ["Shift+Left"] });
    expect((await act("type_text", "Name", { text: "X" })).effect).toBe("confirmed");
    expect(await value("Name")).toBe("😀aXc");
  });

  test("a tab is selected by a click", async () => {
    expect((await act("click", "Advanced", { role: "tab" })).effect).toBe("confirmed");
    expect(await value("Tabs")).toBe("Advanced");
  });

  test("text that the field rejects is not confirmed, and not submitted", async () => {
    expect((await act("type_text", "Digits", { text: "abc" })).effect).toBe("suspected_noop");
    expect((await act("set_value", "Digits", { value: "abc" })).effect).toBe("suspected_noop");
    expect((await act("type_text", "Digits", { text: "abc\n" })).effect).toBe("suspected_noop");
    expect(await value("Digits")).toBe("");
    expect(fixture.app.events).not.toContainEqual(expect.objectContaining({ key: "return" }));
  });

  test("a check mark that the app takes back is not confirmed", async () => {
    expect((await act("click", "Stuck")).effect).toBe("suspected_noop");
    expect(fixture.app.events.filter(({ type }) => type === "rejected")).toHaveLength(1);
  });

  test("a field that shows its text late gets one copy", async () => {
    expect((await act("type_text", "Late", { text: "slow" })).effect).toBe("confirmed");
    expect(await value("Late")).toBe("slow");
  });

  test("a button with no visible effect is clicked once, and not confirmed", async () => {
    expect((await act("click", "Row 2")).effect).toBe("unverifiable");
    await fixture.app.waitFor({ type: "click", name: "Row 2" });
    expect(fixture.app.events.filter(({ type }) => type === "click")).toHaveLength(1);
  });

  test("quick clicks on one button all count, and the next read shows them", async () => {
    const { token } = await stage.read(fixture.app);
    for (let count = 0; count < 3; count++) await stage.ok("click", { element_token: token("Save") });
    expect((await stage.read(fixture.app)).tree_markdown).toContain('"Saved 3"');
  });

  test("a click on a field does not submit it; a newline does", async () => {
    await act("click", "Name");
    await act("type_text", "Name", { text: "Ada\n" });
    await fixture.app.waitFor({ type: "submit" });
    expect(fixture.app.events.filter(({ type }) => type === "submit")).toMatchObject([{ value: "Ada" }]);
  });

  test("a password is set, is not called a no-op, and appears in no result", async () => {
    const results = [
      await act("set_value", "Password", { value: "hunter2" }),
      await act("type_text", "Password", { text: "secret" }),
    ];
    expect(await value("Password")).toBe("hunter2secret");
    expect(results.map(({ effect }) => effect)).toEqual(["unverifiable", "unverifiable"]);
    results.push(await stage.call("get_window_state", { ...fixture.at, full_output: true, include_screenshot: false }));
    expect(JSON.stringify(results)).not.toMatch(/hunter|secret/);
    expect((await stage.read(fixture.app, { query: "hunter" })).elements).toEqual([]);
  });

  test.each([
    ["click", "Disabled", {}, "element_disabled"],
    ["set_value", "Save", { value: "x" }, "set_value_unavailable"],
    ["set_value", "Quantity", { value: 101 }, "invalid_arguments"],
    ["set_value", "Quantity", { value: "1,5" }, "invalid_arguments"],
    ["set_value", "Subscribe", { value: "maybe" }, "invalid_arguments"],
    ["set_value", "Name", { value: "two\nlines" }, "invalid_arguments"],
    ["right_click", "Row 40", {}, "element_not_visible"],
  ])("%s on %s with %j is refused", async (tool, name, args, code) => {
    expect((await stage.refused(tool, { ...fixture.at, name, ...args })).code).toBe(code);
    await fixture.app.state();
    expect(fixture.app.events).toEqual([]);
  });
});
