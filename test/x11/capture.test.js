import { mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { CANVAS_COLOUR, centre, TOOLKITS } from "../support/apps.js";
import { PERSON_COLOUR } from "../support/person.js";
import { decodePng, pictureIn } from "../support/png.js";
import { useApp, useStage } from "../support/stage.js";

const BLANK = [128, 128, 128];

describe.each(["openbox", "xfwm4", "none"])("window manager: %s", (windowManager) => {
  const stage = useStage({ windowManager });

  describe.each(TOOLKITS)("%s", (toolkit) => {
    const fixture = useApp(stage, toolkit);

    test("the first picture of a covered window is all its own", async () => {
      const result = await stage.unnoticed(() =>
        stage.call("get_window_state", { ...fixture.at, include_accessibility_tree: false }),
      );
      const { width, height } = (await fixture.app.state()).rects.Canvas;
      const picture = pictureIn(result);
      expect(picture.count(CANVAS_COLOUR)).toBe(width * height);
      expect(picture.count(PERSON_COLOUR)).toBe(0);
      expect(picture.count(BLANK)).toBeLessThan(2_000);
    });
  });
});

describe("pictures", () => {
  const stage = useStage();
  const fixture = useApp(stage, "gtk3", { covered: false });

  test("the desktop's shows every window where it is", async () => {
    const result = await stage.call("get_desktop_state");
    const picture = pictureIn(result);
    expect(result.structuredContent).toMatchObject({
      screen_width: 1280,
      screenshot_width: 1280,
      screenshot_height: 800,
    });
    expect(picture.pixel(centre((await fixture.app.state()).rects.Canvas))).toEqual(CANVAS_COLOUR);
    expect(picture.pixel((await stage.person.observe()).pointer)).toEqual(PERSON_COLOUR);
  });

  test("one that follows an action shows its effect", async () => {
    let previous = pictureIn(await stage.call("get_window_state", fixture.at));
    const { token } = await stage.read(fixture.app);
    for (let round = 1; round <= 10; round++) {
      await stage.ok("set_value", { element_token: token("Notes"), value: "W".repeat(round) });
      const picture = pictureIn(
        await stage.call("get_window_state", { ...fixture.at, include_accessibility_tree: false }),
      );
      expect(picture.rows.equals(previous.rows)).toBe(false);
      previous = picture;
    }
  });

  test("a smaller one keeps its coordinates true", async () => {
    const result = await stage.call("get_window_state", {
      ...fixture.at,
      max_image_dimension: 310,
      tree_format: "elements",
    });
    const { x, y, w, h } = result.structuredContent.elements.find(({ label }) => label === "Canvas").screenshot_frame;
    const middle = centre({ x, y, width: w, height: h });
    expect(pictureIn(result)).toMatchObject({ width: 310, height: 280 });
    expect(pictureIn(result).pixel(middle)).toEqual(CANVAS_COLOUR);

    await stage.ok("click", { ...fixture.at, ...middle });
    const press = await fixture.app.waitFor({ type: "press" });
    const { width, height } = (await fixture.app.state()).rects.Canvas;
    expect(Math.hypot(press.x - width / 2, press.y - height / 2)).toBeLessThan(3);
  });

  test("one that is saved is private, and not in the reply", async () => {
    const folder = mkdtempSync(join(tmpdir(), "pictures-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const file = join(folder, "new folder", "form.png");
    const { content, structuredContent } = await stage.call("get_window_state", {
      ...fixture.at,
      screenshot_out_file: file,
    });
    expect(structuredContent.screenshot_file_path).toBe(file);
    expect(content.map(({ type }) => type)).toEqual(["text"]);
    expect(decodePng(readFileSync(file)).width).toBe(620);
    expect(statSync(file).mode & 0o077).toBe(0);
    expect((await stage.refused("get_desktop_state", { screenshot_out_file: join(file, "inside.png") })).code).toBe(
      "write_failed",
    );
  });

  test("a capture id is good for one action", async () => {
    const { capture_id, pixel } = await stage.read(fixture.app);
    const click = { capture_id, ...(await pixel("Canvas")) };
    expect((await stage.refused("click", { ...click, x: 5000 })).code).toBe("point_outside_window");
    await stage.ok("click", click);
    expect((await stage.refused("click", click)).code).toBe("capture_not_found");
    await fixture.app.state();
    expect(fixture.app.events.filter(({ type }) => type === "press")).toHaveLength(1);
  });

  test("one for display only gives no coordinates", async () => {
    const viewer = { ...fixture.at, session: "viewer" };
    const shown = await stage.ok("get_window_state", {
      ...viewer,
      display_only: true,
      include_accessibility_tree: false,
    });
    expect(shown.capture_id).toBeUndefined();
    expect((await stage.refused("click", { ...viewer, x: 5, y: 5 })).code).toBe("screenshot_context_missing");
  });
});
