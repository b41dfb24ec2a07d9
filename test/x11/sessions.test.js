import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { describe, expect, onTestFinished, test } from "vitest";
import { launch } from "../support/apps.js";
import { hasChromium } from "../support/chromium.js";
import { runProgram } from "../support/program.js";
import { useApp, useStage } from "../support/stage.js";

const stage = useStage();
const xinput = (...args) => execFileSync("xinput", args, { env: stage.desktop.env, encoding: "utf8" });
const seats = () =>
  xinput("list", "--name-only")
    .split("\n")
    .filter((name) => /^secondseat-\d+ pointer$/.test(name));
const heldOn = (seat) =>
  xinput("query-state", seat.replace("pointer", "XTEST pointer"))
    .concat(xinput("query-state", seat.replace("pointer", "XTEST keyboard")))
    .match(/\S+=down/g);

describe("seats", () => {
  const fixture = useApp(stage, "gtk3");

  test("reading and element actions make none", async () => {
    await stage.ok("get_desktop_state");
    await stage.ok("set_value", { element_token: (await stage.read(fixture.app)).token("Name"), value: "x" });
    await stage.driver.doctor();
    expect(seats()).toEqual([]);
  });

  test("one that a session gives up is used by the next", async () => {
    for (const session of ["a", "b", "c"]) {
      await stage.ok("press_key", { ...fixture.at, session, key: session });
      await stage.ok("end_session", { session });
    }
    expect((await fixture.app.state()).values.Name).toBe("abc");
    expect(seats()).toHaveLength(1);
  });

  test("one left in the middle of a drag by a killed process harms nobody, and is recovered", async () => {
    const { x, y } = await (await stage.read(fixture.app)).pixel("Canvas");
    const drag = {
      ...fixture.at,
      from_x: x,
      from_y: y,
      to_x: x + 50,
      to_y: y,
      modifier: ["shift"],
      duration_ms: 10_000,
    };
    const child = runProgram(
      stage.desktop.env,
      `
      await driver.callTool("get_window_state", ${JSON.stringify(fixture.at)});
      await driver.callTool("drag", ${JSON.stringify(drag)});`,
    );
    await fixture.app.waitFor({ type: "press" }, { timeout: 20_000 });
    child.kill("SIGKILL");
    await once(child, "exit");
    expect(heldOn(seats()[0])).toHaveLength(2);

    await stage.person.click();
    await stage.person.type("still mine");
    expect(await stage.person.text()).toBe("still mine");

    await stage.unnoticed(() => stage.ok("press_key", { ...fixture.at, session: "heir", key: "F5" }));
    await fixture.app.waitFor({ type: "key", key: "f5", modifiers: [] });
    expect(seats().map(heldOn)).toEqual([null]);
    await stage.ok("end_session", { session: "heir" });
  });
});

describe("sessions", () => {
  const fixture = useApp(stage, "gtk3");

  test("a token is its session's own, and only that session's next read retires it", async () => {
    const { token } = await stage.read(fixture.app, { session: "one" });
    const save = { element_token: token("Save") };
    await stage.read(fixture.app, { session: "two" });
    await stage.read(fixture.app, { session: "one", include_accessibility_tree: false });
    expect((await stage.refused("click", { ...save, session: "two" })).code).toBe("stale_element_token");
    await stage.ok("click", { ...save, session: "one" });
    await stage.read(fixture.app, { session: "one" });
    expect((await stage.refused("click", { ...save, session: "one" })).code).toBe("stale_element_token");
    expect((await fixture.app.state()).status).toBe("Saved 1");
  });

  test("an ended one comes back only through start_session, without its tokens", async () => {
    const session = "ended";
    const { token } = await stage.read(fixture.app, { session });
    await stage.ok("end_session", { session });
    expect((await stage.refused("list_windows", { session })).code).toBe("session_ended");
    expect(await stage.ok("start_session", { session })).toEqual({ session, active: true, revived: true });
    expect((await stage.refused("click", { session, element_token: token("Save") })).code).toBe("stale_element_token");
  });

  test("calls to one app are queued in order, not refused", async () => {
    const letters = [..."queued in order"];
    await Promise.all(
      letters.map((text, index) =>
        index % 2
          ? stage.ok("type_text", { ...fixture.at, text })
          : stage.ok("press_key", { ...fixture.at, key: text }),
      ),
    );
    expect((await fixture.app.state()).values.Name).toBe("queued in order");
  });
});

test.for([
  ["chromium", "gtk3", "tk"],
  ["gtk4", "qt", "tk"],
])(
  "three sessions type into %s, %s and %s while the person types too",
  { timeout: 120_000 },
  async (toolkits, { skip }) => {
    skip(toolkits.includes("chromium") && !hasChromium(), "Chromium is not installed");
    const apps = [];
    onTestFinished(() => Promise.all(apps.map((app) => app.close())));
    for (const [index, toolkit] of toolkits.entries())
      apps.push(await launch(stage.desktop, toolkit, { x: 40 + 60 * index }));
    await stage.person.cover(apps[1]);
    const before = await stage.person.observe();
    const wordsOf = (who) => Array.from({ length: 12 }, (_, index) => `${who}-Word${index}é `);
    const mine = "The Person keeps typing. ".repeat(10);

    await Promise.all([
      stage.person.type(mine, { delayMs: 12 }),
      ...apps.map(async ({ toolkit, windowId }) => {
        // The newline makes it real keys in every toolkit, and it is real keys that could go astray.
        for (const word of wordsOf(toolkit))
          await stage.ok("type_text", { session: toolkit, window_id: windowId, text: `\n${word}` });
      }),
    ]);

    for (const app of apps) await app.waitFor({ type: "change", name: "Name", value: wordsOf(app.toolkit).join("") });
    expect(await stage.person.text()).toBe(mine);
    expect(stage.person.events.filter(({ type }) => type !== "key")).toEqual([]);
    expect(await stage.person.observe()).toEqual(before);
  },
);
