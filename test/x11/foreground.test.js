import { describe, expect, onTestFinished, test } from "vitest";
import { centre, TOOLKITS } from "../support/apps.js";
import { useApp, useStage } from "../support/stage.js";

const FOREGROUND = { delivery_mode: "foreground" };

describe.each(["openbox", "xfwm4", "none"])("window manager: %s", (windowManager) => {
  const stage = useStage({ windowManager });

  /** The person does lose the focus, but gets everything back, and none of the input. */
  async function givenBack(work) {
    const before = await stage.person.observe();
    const result = await work();
    expect(await stage.person.observe()).toEqual(before);
    expect(stage.person.events.filter(({ type }) => type !== "focus-out")).toEqual([]);
    return result;
  }

  describe.each(windowManager === "openbox" ? TOOLKITS : ["gtk3"])("%s", (toolkit) => {
    const fixture = useApp(stage, toolkit);

    test("text and a click land in the foreground", async () => {
      const { pixel } = await stage.read(fixture.app);
      const typed = await givenBack(() => stage.ok("type_text", { ...fixture.at, ...FOREGROUND, text: "Grüße 世界" }));
      expect(typed).toMatchObject({ route: "global_input", delivery: { mode: "foreground" } });
      expect(typed.effect, typed.summary).toBe(toolkit === "tk" ? "unverifiable" : "confirmed");
      await fixture.app.waitFor({ type: "change", name: "Name", value: "Grüße 世界" });

      const point = await pixel("Canvas", { x: 12, y: 34 });
      await givenBack(() => stage.ok("click", { ...fixture.at, ...FOREGROUND, ...point }));
      await fixture.app.waitFor({ type: "release", button: 1, x: 12, y: 34 });
    });
  });

  describe("gtk3", () => {
    const fixture = useApp(stage, "gtk3", { covered: false });
    const canvas = async () => centre((await fixture.app.state()).rects.Canvas);

    test("a foreground drag lands", async () => {
      const { pixel } = await stage.read(fixture.app);
      const { x, y } = await pixel("Canvas", { x: 10, y: 10 });
      await givenBack(() =>
        stage.ok("drag", { ...fixture.at, ...FOREGROUND, from_x: x, from_y: y, to_x: x + 50, to_y: y + 20 }),
      );
      await fixture.app.waitFor({ type: "release", x: 60, y: 30 });
    });

    test("a point outside the window, or a modifier that the person holds, is refused", async () => {
      await stage.read(fixture.app);
      const outside = await stage.unnoticed(() =>
        stage.refused("click", { ...fixture.at, ...FOREGROUND, x: 950, y: 100 }),
      );
      expect(outside.code).toBe("point_outside_window");
      await stage.person.hold("ctrl");
      onTestFinished(() => stage.person.release("ctrl"));
      expect((await stage.refused("press_key", { ...fixture.at, ...FOREGROUND, key: "q" })).code).toBe(
        "foreground_unavailable",
      );
      await fixture.app.state();
      expect(fixture.app.events).toEqual([]);
    });

    test("desktop scope stays in the background unless asked", async () => {
      await stage.ok("get_desktop_state");
      const point = await canvas();
      await stage.unnoticed(() => stage.ok("click", { scope: "desktop", ...point }));
      await fixture.app.waitFor({ type: "release", button: 1 });
      await stage.unnoticed(() => stage.ok("right_click", { ...fixture.at, coordinate_frame: "desktop", ...point }));
      await fixture.app.waitFor({ type: "release", button: 3 });

      const bare = await stage.refused("click", { scope: "desktop", x: 800, y: 700 });
      expect(bare).toMatchObject({ code: "background_unavailable", escalation: { target: "foreground" } });
    });

    test("desktop scope in the foreground uses the person's devices", async () => {
      await stage.ok("get_desktop_state", { max_image_dimension: 640 });
      const { x, y } = await canvas();
      await givenBack(() => stage.ok("click", { target: { kind: "desktop" }, ...FOREGROUND, x: x / 2, y: y / 2 }));
      await fixture.app.waitFor({ type: "release", button: 1 });
      await stage.ok("type_text", { scope: "desktop", ...FOREGROUND, text: "to whoever" });
      expect(await stage.person.text()).toBe("to whoever");
    });
  });
});
