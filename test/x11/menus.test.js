// Menus and dialogs are windows of their own, which toolkits grab the keyboard for and window managers focus.
import { describe, expect, test } from "vitest";
import { useApp, useStage } from "../support/stage.js";
import { until } from "../support/x-connection.js";

describe.each(["openbox", "xfwm4"])("window manager: %s", (windowManager) => {
  const stage = useStage({ windowManager });

  async function personCanClick() {
    await stage.person.click();
    expect(stage.person.events).toContainEqual(expect.objectContaining({ type: "press" }));
  }

  describe.each(["gtk3", "gtk4", "qt"])("%s", (toolkit) => {
    const fixture = useApp(stage, toolkit);

    test("a menu is opened, read and chosen from, while the person types on", async () => {
      const before = await stage.person.observe();
      expect((await stage.ok("click", { ...fixture.at, name: "File" })).evidence).toMatchObject([
        { kind: "window_change" },
      ]);
      await stage.person.type("mine");
      await stage.ok("click", { element_token: (await stage.read(fixture.app)).token("Export") });
      await fixture.app.waitFor({ type: "click", name: "Export" });
      expect(await stage.person.text()).toBe("mine");
      expect(await stage.person.observe()).toEqual(before);
    });

    test("a context menu is part of the window until Escape closes it", async () => {
      await fixture.app.command("set", "Notes", "some words");
      const selectAll = ({ label }) => /^select all/i.test(label.replace("_", ""));
      const result = await stage.ok("right_click", { ...fixture.at, name: "Notes" });
      expect(result.effect).toBe("confirmed");
      await personCanClick();
      expect((await stage.read(fixture.app)).elements.some(selectAll)).toBe(true);
      await stage.ok("press_key", { ...fixture.at, key: "Escape" });
      expect((await stage.read(fixture.app)).elements.some(selectAll)).toBe(false);
    });

    test("an option is chosen from a combo box", async () => {
      await stage.ok("click", { ...fixture.at, role: "popup" });
      // The rows of GTK4's old combo box have no names.
      if (toolkit === "gtk4")
        for (const key of ["Down", "Down", "Enter"]) await stage.ok("press_key", { ...fixture.at, key });
      else await stage.ok("click", { element_token: (await stage.read(fixture.app)).token("Blue") });
      await fixture.app.waitFor({ type: "change", name: "Colour", value: "Blue" });
    });

    test("a modal dialog is readable, blocks its window, and leaves the person the focus", async () => {
      const { active, focus, pointer } = await stage.person.observe();
      await stage.ok("click", { ...fixture.at, name: "Open dialog" });
      await until(
        "the dialog",
        async () => (await stage.ok("list_windows", { pid: fixture.app.pid })).windows.length === 2,
      );
      await until("the focus to be back", async () => (await stage.person.observe()).active === active);
      expect(await stage.person.observe()).toMatchObject({ focus, pointer });

      expect((await stage.refused("click", { ...fixture.at, name: "Save" })).code).toBe("target_occluded");
      const dialog = await stage.ok("get_window_state", { pid: fixture.app.pid });
      expect(dialog.window_title).toBe(`${fixture.app.title} dialog`);
      await stage.ok("click", { pid: fixture.app.pid, name: "OK" });
      await until(
        "the dialog to close",
        async () => (await stage.ok("list_windows", { pid: fixture.app.pid })).windows.length === 1,
      );
      await until("the focus to be back", async () => (await stage.person.observe()).active === active);
      expect(fixture.app.events.filter(({ type }) => type === "click").map(({ name }) => name)).toEqual([
        "Open dialog",
        "OK",
      ]);
      expect(await stage.person.observe()).toMatchObject({ active, focus, pointer });
    });
  });

  describe("chromium", () => {
    const fixture = useApp(stage, "chromium");

    test("a context menu leaves the person their pointer", async () => {
      expect((await stage.ok("right_click", { ...fixture.at, name: "Notes" })).effect).toBe("confirmed");
      await personCanClick();
      await stage.ok("press_key", { ...fixture.at, key: "Escape" });
    });

    test("an option is chosen from a combo box", async () => {
      await stage.ok("click", { ...fixture.at, role: "popup" });
      await stage.ok("click", { element_token: (await stage.read(fixture.app)).token("Blue") });
      await fixture.app.waitFor({ type: "change", name: "Colour", value: "Blue" });
    });
  });
});
