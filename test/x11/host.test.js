// Whatever happens to the desktop, the process that embeds the driver gets a coded error and lives.
import { execFileSync } from "node:child_process";
import { describe, expect, onTestFinished, test } from "vitest";
import { startDesktop } from "../../src/desktop/index.ts";
import { Driver } from "../../src/index.ts";
import { launch } from "../support/apps.js";
import { finished, PACKAGE_ENTRY, runProgram } from "../support/program.js";
import { useApp, useStage } from "../support/stage.js";
import { connect, until } from "../support/x-connection.js";

async function driverOn(env) {
  const driver = await Driver.create({ env });
  onTestFinished(() => driver.close());
  return driver;
}

async function ownDesktop() {
  const desktop = await startDesktop();
  onTestFinished(() => desktop.close());
  return desktop;
}

const failureOf = async (call) => (await call).structuredContent;

describe("without a desktop", () => {
  test("no DISPLAY is named as the cause", async () => {
    const driver = await driverOn({});
    expect(await failureOf(driver.callTool("list_windows"))).toMatchObject({
      code: "display_unavailable",
      message: expect.stringContaining("DISPLAY is not set"),
    });
    expect(await driver.doctor()).toContainEqual(expect.objectContaining({ name: "display", status: "failed" }));
  });

  test("a wrong cookie is named as the cause", async () => {
    const driver = await driverOn({ ...(await ownDesktop()).env, XAUTHORITY: "/dev/null" });
    expect(await failureOf(driver.callTool("get_desktop_state"))).toMatchObject({
      code: "display_unavailable",
      message: expect.stringMatching(/authoriz/i),
    });
  });

  test("with no bus there is no tree, but pictures and keys work", async () => {
    const desktop = await ownDesktop();
    const app = await launch(desktop, "gtk3");
    const server = await connect(desktop);
    await server.request("DeleteProperty", server.root, await server.atom("AT_SPI_BUS"));
    server.close();
    const { DISPLAY, XAUTHORITY } = desktop.env;
    const driver = await driverOn({ DISPLAY, XAUTHORITY });
    const at = { window_id: app.windowId };

    const refusal = await failureOf(driver.callTool("get_window_state", { ...at, include_screenshot: false }));
    expect(refusal).toMatchObject({
      code: "accessibility_unavailable",
      message: expect.stringContaining("no session bus"),
    });
    expect((await driver.callTool("get_window_state", at)).structuredContent).toMatchObject({
      degraded: true,
      screenshot_width: 620,
    });
    await driver.callTool("type_text", { ...at, text: "blind" });
    await app.waitFor({ type: "change", value: "blind" });

    const bySessionBus = await driverOn(desktop.env);
    expect((await bySessionBus.callTool("get_window_state", at)).structuredContent.tree_markdown).toContain("blind");
    await app.close();
  });

  test("a desktop that ends in the middle of a call fails that call and the next", async () => {
    const desktop = await ownDesktop();
    const app = await launch(desktop, "tk");
    const driver = await driverOn(desktop.env);
    const typing = driver.callTool("type_text", { window_id: app.windowId, text: "x".repeat(50_000) });
    await app.waitFor({ type: "key" });
    await desktop.close();
    expect(await failureOf(typing)).toMatchObject({
      effect: "partial",
      code: expect.stringMatching(/display_unavailable|window_id_not_found/),
    });
    await app.close();
  });

  test("an accessibility bus that is started again is picked up", async () => {
    const desktop = await ownDesktop();
    const driver = await driverOn(desktop.env);
    const treeOf = async ({ windowId }) =>
      (await driver.callTool("get_window_state", { window_id: windowId, include_screenshot: false })).structuredContent;
    const first = await launch(desktop, "gtk3");
    expect((await treeOf(first)).tree_markdown).toContain("Save");

    const ask = (method) =>
      execFileSync(
        "dbus-send",
        [
          "--print-reply=literal",
          "--dest=org.freedesktop.DBus",
          "/",
          `org.freedesktop.DBus.${method}`,
          "string:org.a11y.Bus",
        ],
        { env: desktop.env, encoding: "utf8" },
      );
    process.kill(Number(/\d+$/m.exec(ask("GetConnectionUnixProcessID"))[0]), "SIGTERM");
    await until("the bus to end", async () => (await treeOf(first)).code === "accessibility_unavailable");

    const second = await launch(desktop, "gtk3", { title: "second" });
    expect((await treeOf(second)).tree_markdown).toContain("Save");
    await Promise.all([first.close(), second.close()]);
  });

  test("a closed driver says so", async () => {
    const driver = await Driver.create({ env: {} });
    await driver.close();
    expect((await failureOf(driver.callTool("list_windows"))).code).toBe("driver_closed");
  });
});

describe("on a desktop", () => {
  const stage = useStage();
  const fixture = useApp(stage, "gtk3", { covered: false });

  test("a stopped app gets an error and no input, and holds up no other", async () => {
    const hung = await launch(stage.desktop, "qt", { x: 300 });
    onTestFinished(() => hung.close());
    await stage.read(hung);
    process.kill(hung.pid, "SIGSTOP");
    const order = [];
    const note = (name, call) => call.finally(() => order.push(name));
    const [read, key] = await Promise.all([
      note("hung", stage.refused("get_window_state", { window_id: hung.windowId, timeout_ms: 3_000 })),
      note("hung", stage.refused("press_key", { window_id: hung.windowId, key: "a" })),
      note("other", stage.ok("press_key", { ...fixture.at, key: "b" })),
      note("other", stage.read(fixture.app)),
    ]).finally(() => process.kill(hung.pid, "SIGCONT"));

    expect([read.code, key.code]).toEqual(["app_unresponsive", "app_unresponsive"]);
    expect(order).toEqual(["other", "other", "hung", "hung"]);
    expect((await hung.state()).values.Name).toBe("");
    expect((await stage.read(hung)).element("Save")).toBeDefined();
  });

  test("typing that is aborted says how far it got", async () => {
    const tk = await launch(stage.desktop, "tk");
    onTestFinished(() => tk.close());
    const abort = new AbortController();
    const typing = stage.call(
      "type_text",
      { window_id: tk.windowId, text: "x".repeat(50_000) },
      { signal: abort.signal },
    );
    await tk.waitFor((event) => event.type === "change" && event.value.length > 200);
    abort.abort();
    const { code, effect, delivered_count } = await failureOf(typing);
    expect([code, effect]).toEqual(["aborted", "partial"]);
    const { length } = (await tk.state()).values.Name;
    expect(length).toBeGreaterThanOrEqual(delivered_count);
    expect(length).toBeLessThanOrEqual(delivered_count + 100);
  });

  const work = () => `
    const at = ${JSON.stringify(fixture.at)};
    await driver.callTool("get_window_state", at);
    await driver.callTool("press_key", { ...at, key: "k" });`;

  test.each([
    ["a driver that is never closed does not keep Node alive", ""],
    [
      "process.exit in the middle of calls is clean",
      `driver.callTool("get_window_state", at); driver.callTool("press_key", { ...at, key: "F5" }); setImmediate(process.exit, 0);`,
    ],
  ])("%s", async (_, ending) => {
    expect(await finished(runProgram(stage.desktop.env, work() + ending))).toEqual({ stdout: "", stderr: "", code: 0 });
    expect((await fixture.app.state()).values.Name).toBe("k");
  });

  test("it works in worker threads, which may be terminated in the middle of a call", async () => {
    const inWorker = `
      import { parentPort } from "node:worker_threads";
      import { Driver } from ${JSON.stringify(PACKAGE_ENTRY)};
      const driver = await Driver.create(); ${work()}
      parentPort.postMessage("working");
      for (;;) await driver.callTool("get_window_state", at);`;
    const program = `
      const { Worker } = await import("node:worker_threads");
      const { once } = await import("node:events");
      for (let round = 0; round < 3; round++) {
        const worker = new Worker(new URL("data:text/javascript," + ${JSON.stringify(encodeURIComponent(inWorker))}), { execArgv: [] });
        await once(worker, "message");
        await worker.terminate();
      }`;
    expect(await finished(runProgram(stage.desktop.env, program))).toEqual({ stdout: "", stderr: "", code: 0 });
    expect((await fixture.app.state()).values.Name).toBe("kkk");
  });

  test("closing gives back every descriptor and thread", async () => {
    const program = `
      const { readdirSync } = await import("node:fs");
      const counts = [];
      for (let round = 0; round < 6; round++) {
        const driver = await Driver.create(); ${work()}
        await driver.close();
        await new Promise(setImmediate);
        counts.push(readdirSync("/proc/self/fd").length + " " + readdirSync("/proc/self/task").length);
      }
      console.log(new Set(counts.slice(1)).size);`;
    expect(await finished(runProgram(stage.desktop.env, program))).toEqual({ stdout: "1", stderr: "", code: 0 });
  });
});
