// Apps that were not written for these tests, and displays that are less plain than the others'.
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { startPython } from "../support/channel.js";
import { FLAGS, hasChromium } from "../support/chromium.js";
import { useStage } from "../support/stage.js";
import { connect, until } from "../support/x-connection.js";

/** Resolves once the program's window has a tree for which `ready` holds, or with no `ready`, once it has a window. */
async function windowOf(stage, child, ready) {
  onTestFinished(() => child.kill("SIGKILL"));
  const window = await until("a window", async () => (await stage.ok("list_windows", { pid: child.pid })).windows[0]);
  const app = { windowId: window.window_id, at: { window_id: window.window_id } };
  if (ready) await until("its tree", async () => (await stage.read(app)).elements?.some(ready));
  await stage.person.stepAside();
  return app;
}

const open = (stage, command, args, ready, env) =>
  windowOf(stage, stage.desktop.spawn(command, args, { stdio: "ignore", env }), ready);
const written = (file, text) =>
  until(`${file} to hold ${text}`, () => existsSync(file) && readFileSync(file, "utf8") === text);

describe("on a plain display", () => {
  const stage = useStage();

  test("Mousepad saves text through its menu and its dialog", async () => {
    const file = join(stage.desktop.env.TMPDIR, "Grüße.txt");
    const { at } = await open(stage, "mousepad", [], ({ editable }) => editable);
    const { active, focus, pointer } = await stage.person.observe();
    expect((await stage.ok("type_text", { ...at, text: "Grüße 世界\n" })).effect).toBe("confirmed");
    await stage.ok("click", { ...at, name: "File" });
    await stage.ok("click", { ...at, name: "Save As…" });
    const { window_id } = await until("the dialog", async () =>
      (await stage.ok("list_windows")).windows.find(({ title }) => title === "Save As"),
    );
    await stage.ok("set_value", { window_id, name: "Name:", value: file });
    await until("Save to be enabled", async () => (await stage.read({ windowId: window_id })).element("Save").enabled);
    await stage.ok("click", { window_id, name: "Save" });
    await written(file, "Grüße 世界\n");
    expect(await stage.person.observe()).toMatchObject({ active, focus, pointer });
  });

  test("xterm, which takes only real keys and offers no barrier, gets its text", async () => {
    const file = join(stage.desktop.env.TMPDIR, "typed");
    const app = await open(stage, "xterm", ["-e", "sh", "-c", 'cat > "$0"', file]);
    await stage.person.cover(app);
    await stage.unnoticed(async () => {
      await stage.ok("type_text", { ...app.at, text: "Hello, é 中文" });
      await stage.ok("press_key", { ...app.at, key: "Enter" });
    });
    await written(file, "Hello, é 中文\n");
  });

  test("a field inside a disabled GTK4 control is disabled", async () => {
    const app = await open(stage, "gtk4-widget-factory", [], ({ editable }) => editable);
    const { elements } = await stage.read(app);
    const field = elements.find(({ editable, parent_index }) => editable && !elements[parent_index].enabled);
    expect((await stage.refused("set_value", { element_token: field.element_token, value: "x" })).code).toBe(
      "element_disabled",
    );
  });

  test.skipIf(!hasChromium())(
    "a browser's page is not acted on wrongly, and its tabs leave the person the focus",
    async () => {
      const folder = mkdtempSync(join(stage.desktop.env.TMPDIR, "browser-"));
      const log = (words) => `document.title += ' ${words}'`;
      writeFileSync(
        join(folder, "page.html"),
        `<title>log</title>
      <div contenteditable role=textbox aria-label=Rich oninput="${log("rich")}"><p>Hello</p></div>
      <textarea aria-label=Area oninput="${log("area")}"></textarea>
      <button style="position: absolute; top: 200px; left: 20px" onclick="${log("under")}">Under</button>
      <button style="position: absolute; top: 190px; left: 10px; padding: 30px" onclick="${log("over")}">Over</button>`,
      );
      const args = [
        ...FLAGS,
        `--user-data-dir=${folder}/profile`,
        "--window-size=800,600",
        "--window-position=20,20",
        join(folder, "page.html"),
      ];
      const app = await open(stage, "chromium", args, ({ label }) => label === "Under");
      const title = async () => (await stage.read(app)).window_title;

      expect((await stage.refused("double_click", { ...app.at, name: "Under" })).code).toBe("target_occluded");
      expect((await stage.refused("type_text", { ...app.at, name: "Area", text: "a\tb" })).code).toBe(
        "invalid_arguments",
      );
      expect((await stage.ok("type_text", { ...app.at, name: "Rich", text: "!" })).effect).toBe("unverifiable");
      expect(await until("the page's record", async () => /rich/.test(await title()) && title())).toMatch(
        /^log rich - /,
      );

      const { token } = await stage.read(app);
      const { active, focus } = await stage.person.observe();
      await stage.ok("hotkey", { ...app.at, keys: "ctrl+t" });
      await until("the new tab", async () => !(await stage.read(app, { session: "other" })).element("Over"));
      await until("the focus to be back", async () => (await stage.person.observe()).active === active);
      expect((await stage.person.observe()).focus).toBe(focus);
      expect((await stage.refused("click", { element_token: token("Over") })).code).toBe("stale_element_token");
    },
  );

  test("a table of 100,000 cells gives those that show", async () => {
    const channel = startPython(stage.desktop, "gtk3_table.py", { title: "table" });
    const app = await windowOf(stage, channel.child, ({ label }) => label === "Item 25000");
    const { elements, token, truncated, scrolled_away_count } = await stage.read(app);
    const rows = elements.filter(({ label }) => label.startsWith("Item ")).map(({ label }) => Number(label.slice(5)));
    expect(rows).toEqual(rows.map((_, index) => rows[0] + index));
    expect(rows.length).toBeGreaterThan(14);
    expect(elements.map(({ label }) => label)).toEqual(expect.arrayContaining(["Name", "Size", "25005 kB"]));
    expect([truncated, scrolled_away_count + 2 * rows.length]).toEqual([false, 100_000]);

    expect((await stage.ok("click", { element_token: token("Item 25005") })).effect).toBe("confirmed");
    await channel.waitFor({ type: "selected", name: "Item 25005" });
  });
});

describe.each([
  ["openbox", "no compositor"],
  ["xfwm4", "a compositor"],
])("with %s and %s", (windowManager, compositor) => {
  const stage = useStage({ windowManager, width: 2800, height: 1800 });
  beforeAll(async () => {
    if (compositor !== "a compositor") return;
    stage.desktop.spawn("xcompmgr", [], { stdio: "ignore" });
    const server = await connect(stage.desktop);
    await until("the compositor", async () => server.request("GetSelectionOwner", await server.atom("_NET_WM_CM_S0")));
    server.close();
  });

  // These draw their own title bar, and a shadow where there is a compositor.
  test.each([
    ["gtk3", "1"],
    ["gtk3", "2"],
    ["gtk4", "1"],
    ["gtk4", "2"],
  ])("a check box of %s at scale %s is hit where its frame says", { timeout: 60_000 }, async (toolkit, scale) => {
    const isClear = ({ role_class, label, enabled, checked }) =>
      role_class === "checkbox" && label === "checkbutton" && enabled && !checked;
    const app = await open(stage, `${toolkit}-widget-factory`, [], isClear, { GDK_SCALE: scale });
    const before = await stage.read(app, { max_image_dimension: 0 });
    const { element_index, screenshot_frame: frame } = before.elements.find(isClear);
    await stage.ok("click", { ...app.at, x: frame.x + 1, y: frame.y + 1 });
    const after = await stage.read(app, { since: before.snapshot_id });
    expect(after.elements.find((element) => element.element_index === element_index).checked).toBe(true);
  });
});
