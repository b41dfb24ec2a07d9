// The fixtures are the witnesses for every other test, so they are checked here against plain xdotool input.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { startDesktop } from "../src/desktop/index.ts";
import { CANVAS_COLOUR, centre, launch, TOOLKITS } from "./support/apps.js";
import { hasChromium } from "./support/chromium.js";
import { PERSON_COLOUR, seatPerson } from "./support/person.js";
import { connect, until } from "./support/x-connection.js";
import { xdotool } from "./support/xdotool.js";

async function expectTrueCanvasRect(server, app) {
  const { x, y, width, height } = (await app.state()).rects.Canvas;
  expect(await server.pixel(x, y)).toEqual(CANVAS_COLOUR);
  expect(await server.pixel(x + width - 1, y + height - 1)).toEqual(CANVAS_COLOUR);
  expect(await server.pixel(x - 1, y)).not.toEqual(CANVAS_COLOUR);
  expect(await server.pixel(x, y - 1)).not.toEqual(CANVAS_COLOUR);
}

for (const toolkit of TOOLKITS)
  describe.skipIf(toolkit === "chromium" && !hasChromium())(`the ${toolkit} form`, () => {
    let desktop;
    let server;
    let app;
    let saveTo;
    let initial;

    const input = (...args) => xdotool(desktop, ...args);
    async function click(name, button = 1) {
      const rect = (await app.state()).rects[name];
      await input("mousemove", rect.x + 12, centre(rect).y, "click", "--delay", 0, button);
    }

    beforeAll(async () => {
      desktop = await startDesktop();
      server = await connect(desktop);
      saveTo = join(desktop.env.TMPDIR, "saved.json");
      app = await launch(desktop, toolkit, { x: 70, y: 90, saveTo });
      initial = await app.state();
    });
    beforeEach(async () => {
      await server.activate(app.windowId);
      await app.command("reset");
    });
    afterAll(async () => {
      server?.close();
      await app?.close();
      await desktop?.close();
    });

    test("is where it was put, and its rects are true", async () => {
      expect(await server.rect(app.windowId)).toMatchObject({ x: 70, y: 90 });
      expect(initial).toMatchObject({ focus: "Name", values: { Name: "", Small: true, Volume: 50, Colour: "Red" } });
      await expectTrueCanvasRect(server, app);
    });

    test("records keys, typing and clicks, and saves", async () => {
      await input("key", "shift+h", "i", "Return", "ctrl+Left", "F5");
      await app.waitFor({ type: "key", key: "f5" });
      expect(app.events.filter(({ type }) => type === "key")).toMatchObject([
        { key: "h", modifiers: ["shift"] },
        { key: "i", modifiers: [] },
        { key: "return", modifiers: [] },
        { key: "left", modifiers: ["ctrl"] },
        { key: "f5", modifiers: [] },
      ]);
      await app.waitFor({ type: "submit", value: "Hi" });

      for (const name of ["Subscribe", "Large", "Disabled", "Save"]) await click(name);
      await app.waitFor({ type: "change", name: "Small", value: false });
      expect(await app.waitFor({ type: "click" })).toMatchObject({ name: "Save" });
      expect(await app.state()).toMatchObject({ status: "Saved 1" });
      expect(JSON.parse(readFileSync(saveTo))).toMatchObject({ Name: "Hi", Subscribe: true, Large: true });
    });

    test("has controls that refuse or delay a change", async () => {
      await click("Stuck");
      await click("Digits");
      await input("type", "1a2");
      await click("Late");
      await input("type", "ok");
      await app.waitFor({ type: "change", name: "Late", value: "ok" });
      expect((await app.state()).values).toMatchObject({ Stuck: false, Digits: "12", Late: "ok" });
      expect(app.events.filter(({ type }) => type === "rejected")).toMatchObject([
        { name: "Stuck" },
        { name: "Digits" },
      ]);
    });

    test("records the pointer on its canvas", async () => {
      const { x, y } = initial.rects.Canvas;
      await input("mousemove", x + 20, y + 30, "keydown", "ctrl", "click", 3, "keyup", "ctrl");
      await input("mousemove", x + 50, y + 30, "mousedown", 1, "mousemove", x + 90, y + 60);
      await app.waitFor({ type: "motion", x: 90, y: 60 });
      await input("mouseup", 1, "mousemove", x + 150, y + 9, "click", "--repeat", 2, "--delay", 20, 1);
      await input(...[4, 5, 6, 7].flatMap((button) => ["click", button]));
      await app.waitFor({ type: "wheel", direction: "right" });

      const ofType = (wanted) => app.events.filter(({ type }) => type === wanted);
      const [right, twice] = [
        { button: 3, x: 20, y: 30, modifiers: ["ctrl"] },
        { button: 1, x: 150, y: 9, modifiers: [] },
      ];
      expect(ofType("press")).toMatchObject([right, { button: 1, x: 50, y: 30 }, twice, twice]);
      expect(ofType("release")).toMatchObject([right, { button: 1, x: 90, y: 60 }, twice, twice]);
      expect(ofType("double")).toMatchObject([twice]);
      expect(ofType("wheel").map(({ direction }) => direction)).toEqual(["up", "down", "left", "right"]);
    });

    test("changes on command, and reset undoes all of it", async () => {
      await click("Row 2", 5);
      await app.waitFor(({ type, offset }) => type === "scrolled" && offset > 0);
      const values = { Notes: "a\nb", Quantity: 7, Volume: 8, Colour: "Blue", Tabs: "Advanced", Large: true };
      for (const [name, value] of Object.entries(values)) await app.command("set", name, value);
      await app.command("prepend");
      await app.command("rename", "Save", "Delete everything");
      await app.command("remove", "Subscribe");

      const changed = await app.state();
      expect(changed.values).toMatchObject(values);
      expect(changed.rects.Extra.x).toBeLessThan(changed.rects.Save.x);
      expect(changed.rects.Save.width).toBeGreaterThan(initial.rects.Save.width);
      expect(changed.rects).not.toHaveProperty("Subscribe");

      await app.command("reset");
      expect(await app.state()).toEqual(initial);
      expect(app.events).toEqual([]);
    });

    test.skipIf(toolkit === "chromium")("opens a dialog and a second window", async () => {
      await click("Open dialog");
      await until("the dialog", () => server.findWindow(`${app.title} dialog`));
      await server.windowManagerBarrier();
      await click("OK");
      await app.waitFor({ type: "click", name: "OK" });
      await app.command("second-window");
      await click("Other");
      expect(await app.waitFor({ name: "Other" })).toMatchObject({ type: "click" });
    });

    test("records a close request", async () => {
      await server.tellWindowManager(app.windowId, "_NET_CLOSE_WINDOW");
      expect(await app.waitFor({ type: "closed" })).toMatchObject({ title: app.title });
    });
  });

describe.each(["openbox", "xfwm4", "none"])("the person, with window manager %s", (windowManager) => {
  test("covers an app, steps aside, and notices what reaches them", async () => {
    const desktop = await startDesktop({ windowManager });
    onTestFinished(() => desktop.close());
    const server = await connect(desktop);
    const person = await seatPerson(desktop);
    const app = await launch(desktop, "gtk3");
    const { x, y } = centre((await app.state()).rects.Canvas);

    await person.cover(app);
    expect(await server.pixel(x, y)).toEqual(PERSON_COLOUR);
    const before = await person.observe();
    await person.type("Hi");
    await person.click();
    expect(await person.text()).toBe("Hi");
    expect(person.events.map(({ type, key }) => key ?? type)).toEqual(["shift_l", "h", "i", "press"]);
    expect(await person.observe()).toEqual(before);
    await app.state();
    expect(app.events).toEqual([]);

    await person.stepAside();
    expect(person.events).toEqual([]);
    await server.activate(app.windowId);
    const after = await person.observe();
    expect(after.focus).not.toBe(before.focus);
    expect(after.stacking).toEqual(before.stacking.toReversed());
    expect(person.events).toEqual([{ type: "focus-out" }]);
  });
});
