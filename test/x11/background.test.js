// Every kind of input, in every toolkit, under every window manager. The app's own record is the only judge.
import { describe, expect, test } from "vitest";
import { TOOLKITS } from "../support/apps.js";
import { useApp, useStage } from "../support/stage.js";

const TEXT = "naïve café 中文 😀";

describe.each([
  ["openbox", "auto"],
  ["xfwm4", "auto"],
  ["none", "auto"],
  ["openbox", "none"],
  ["xfwm4", "none"],
])("window manager: %s, seat: %s", (windowManager, seat) => {
  const stage = useStage({ windowManager, seat });

  describe.each(
    TOOLKITS.flatMap((toolkit) => [
      [toolkit, "uncovered"],
      [toolkit, "covered"],
    ]),
  )("%s, %s", (toolkit, position) => {
    const fixture = useApp(stage, toolkit, { covered: position === "covered" });
    const hasTree = toolkit !== "tk";

    /** Reads the window, acts on it, and waits for the app's records of that. Returns the action's result. */
    function lands(act, ...records) {
      return stage.unnoticed(async () => {
        const [tool, args] = await act(await stage.read(fixture.app));
        const result = await stage.ok(tool, { ...fixture.at, ...args });
        for (const record of records) await fixture.app.waitFor(record);
        expect(result.delivery.mode).toBe("background");
        expect(fixture.app.events.filter(({ trusted }) => trusted === false)).toEqual([]);
        return result;
      });
    }
    const recorded = (type) => fixture.app.events.filter((event) => event.type === type);

    if (hasTree) {
      test("element click", async () => {
        await lands(({ token }) => ["click", { element_token: token("Save") }], { type: "click", name: "Save" });
        expect((await fixture.app.state()).status).toBe("Saved 1");
      });

      test("toggle", async () => {
        const change = { type: "change", name: "Subscribe", value: true };
        const result = await lands(({ token }) => ["click", { element_token: token("Subscribe") }], change);
        expect(result.effect).toBe("confirmed");
        expect(recorded("change")).toHaveLength(1);
      });
    }

    // What GTK4 does without a seat is in seatless.test.js.
    const withKeys = seat === "none" && toolkit === "gtk4" ? () => {} : test;

    withKeys("text", async () => {
      const result = await lands(() => ["type_text", { text: TEXT }], { type: "change", name: "Name", value: TEXT });
      expect(result.effect).toBe(hasTree ? "confirmed" : "unverifiable");
      expect((await fixture.app.state()).values.Name).toBe(TEXT);
    });

    withKeys("key", async () => {
      await lands(() => ["press_key", { key: "F5" }], { type: "key", key: "f5", modifiers: [] });
      expect(recorded("key")).toHaveLength(1);
    });

    withKeys("hotkey", async () => {
      await lands(() => ["hotkey", { keys: ["ctrl", "shift", "k"] }], {
        type: "key",
        key: "k",
        modifiers: ["ctrl", "shift"],
      });
      expect(recorded("key")).toHaveLength(1);
    });

    test.each([
      ["click", 1, { x: 31, y: 27 }],
      ["right_click", 3, { x: 90, y: 60 }],
    ])("pixel %s", async (tool, button, at) => {
      await lands(
        async ({ pixel }) => [tool, await pixel("Canvas", at)],
        { type: "press", button, ...at },
        { type: "release", button, ...at },
      );
      expect(recorded("press")).toHaveLength(1);
    });

    test("double click", async () => {
      await lands(async ({ pixel }) => ["double_click", await pixel("Canvas", { x: 150, y: 20 })], {
        type: "double",
        button: 1,
      });
      expect(recorded("double")).toHaveLength(1);
    });

    test("wheel", async () => {
      const twice = () => recorded("wheel").length === 2;
      await lands(
        async ({ pixel }) => ["scroll", { ...(await pixel("Canvas")), direction: "down", amount: 2 }],
        (event) => event.type === "wheel" && (toolkit === "chromium" || twice()),
      );
      expect(new Set(recorded("wheel").map(({ direction }) => direction))).toEqual(new Set(["down"]));
    });

    test("drag", async () => {
      const [start, end] = [
        { x: 20, y: 100 },
        { x: 180, y: 70 },
      ];
      const drag = async ({ pixel }) => {
        const [from, to] = [await pixel("Canvas", start), await pixel("Canvas", end)];
        return ["drag", { from_x: from.x, from_y: from.y, to_x: to.x, to_y: to.y, modifier: ["shift"] }];
      };
      await lands(
        drag,
        { type: "press", button: 1, ...start, modifiers: ["shift"] },
        { type: "motion", ...end },
        { type: "release", button: 1, ...end },
      );
    });
  });
});
