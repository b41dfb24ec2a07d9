// While any seat exists, Chromium ignores the person's keyboard. These are the cases in which none may be made.
import { execFileSync } from "node:child_process";
import { describe, expect, onTestFinished, test } from "vitest";
import { launch } from "../support/apps.js";
import { useApp, useStage } from "../support/stage.js";
import { xdotool } from "../support/xdotool.js";

const seatsOn = ({ env }) =>
  execFileSync("xinput", ["list", "--name-only"], { env, encoding: "utf8" }).match(/^secondseat-\d+ pointer/gm);

describe("a person who works in Chromium", () => {
  const stage = useStage();
  const browser = useApp(stage, "chromium", { covered: false, x: 640 });
  const form = useApp(stage, "gtk3", { covered: false, x: 10 });

  test("can type on, while another app is clicked and typed in", async () => {
    await xdotool(stage.desktop, "windowactivate", "--sync", browser.app.windowId);
    await stage.ok("click", { ...form.at, ...(await (await stage.read(form.app)).pixel("Canvas")) });
    await stage.ok("press_key", { ...form.at, key: "x" });
    await form.app.waitFor({ type: "release", button: 1 });
    await form.app.waitFor({ type: "change", name: "Name", value: "x" });

    await xdotool(stage.desktop, "type", "mine");
    await browser.app.waitFor({ type: "change", name: "Name", value: "mine" });
    expect(seatsOn(stage.desktop)).toBeNull();
  });
});

describe("without a seat", () => {
  const stage = useStage({ seat: "none" });
  const fixture = useApp(stage, "gtk3");

  test("a click waits until the person lets go of their modifier, and does not take it along", async () => {
    const point = await (await stage.read(fixture.app)).pixel("Canvas");
    await stage.person.hold("ctrl");
    const click = stage.ok("click", { ...fixture.at, ...point });
    await stage.person.type("z");
    expect(fixture.app.events).toEqual([]);
    await stage.person.release("ctrl");
    await click;
    await fixture.app.waitFor({ type: "press", modifiers: [] });
  });

  test("a drag with a duration is refused", async () => {
    await stage.read(fixture.app);
    const drag = { ...fixture.at, from_x: 400, from_y: 200, to_x: 450, to_y: 200, duration_ms: 500 };
    expect((await stage.refused("drag", drag)).code).toBe("background_unavailable");
  });

  test("an open menu is said to hold the person's devices, until Escape", async () => {
    expect((await stage.ok("right_click", { ...fixture.at, name: "Notes" })).summary).toContain(
      "holds the person's pointer",
    );
    await stage.ok("press_key", { ...fixture.at, key: "Escape" });
    await stage.person.type("mine");
    expect(await stage.person.text()).toBe("mine");
  });

  test("GTK4 takes text into an element, and keys only in the foreground", async () => {
    const app = await launch(stage.desktop, "gtk4");
    onTestFinished(() => app.close());
    await stage.person.cover(app);
    const at = { window_id: app.windowId };
    expect((await stage.unnoticed(() => stage.ok("type_text", { ...at, name: "Name", text: "中文" }))).effect).toBe(
      "confirmed",
    );
    expect(await stage.refused("press_key", { ...at, key: "x" })).toMatchObject({
      code: "background_unavailable",
      escalation: { target: "foreground" },
    });
    await stage.ok("press_key", { ...at, key: "x", delivery_mode: "foreground" });
    await app.waitFor({ type: "key", key: "x" });
    expect(seatsOn(stage.desktop)).toBeNull();
    expect(await stage.driver.doctor()).toContainEqual(
      expect.objectContaining({ name: "background input", status: "degraded" }),
    );
  });
});
