import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { finished, PACKAGE_ENTRY } from "./support/program.js";

const inRepository = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const CLI = inRepository("dist/serve/cli.js");
const node = (...args) => finished(spawn(process.execPath, args, { env: { PATH: process.env.PATH } }));

test("doctor fails without a display, and gives the remedy", async () => {
  const { stdout, code } = await node(CLI, "doctor");
  expect(stdout).toMatch(/\[failed *\] display: DISPLAY is not set.*secondseat desktop/);
  expect(code).toBe(1);
});

test("doctor passes on a private desktop of the size that was asked for", async () => {
  const { stdout, code } = await node(
    CLI,
    "desktop",
    "--size",
    "800x600",
    "--",
    process.execPath,
    CLI,
    "doctor",
    "--json",
  );
  expect(new Set(JSON.parse(stdout).map(({ status }) => status))).toEqual(new Set(["ok"]));
  expect(stdout).toContain("800x600");
  expect(code).toBe(0);
});

test("remove-seats removes the seats that a program left", async () => {
  const program = `
    import { execFileSync as run, spawn } from "node:child_process";
    import { Driver } from ${JSON.stringify(PACKAGE_ENTRY)};
    const driver = await Driver.create();
    spawn("xterm", [], { stdio: "ignore" }).unref();
    let window;
    while (!window) [window] = (await driver.callTool("list_windows")).structuredContent.windows;
    await driver.callTool("press_key", { window_id: window.window_id, key: "a" });
    await driver.close();
    console.log(run(process.execPath, [${JSON.stringify(CLI)}, "remove-seats"]) + "" + /secondseat/.test(run("xinput", ["list"])));`;
  expect((await node(CLI, "desktop", "--", process.execPath, "--input-type=module", "-e", program)).stdout).toBe(
    "Removed 1 idle seat.\nfalse",
  );
});

test.each([
  [["docter"], /Did you mean "doctor"/],
  [["doctor", "--jsn"], /--jsn/],
  [["desktop"], /Name a command/],
  [["desktop", "--size", "big", "--", "true"], /1280x800/],
  [["desktop", "--wm", "kwin", "--", "true"], /openbox/],
])("%j is a usage error", async (args, message) => {
  expect(await node(CLI, ...args)).toEqual({ stdout: "", stderr: expect.stringMatching(message), code: 2 });
});

test("the generated parts of the docs are current", async () => {
  expect(await node(inRepository("scripts/generate-docs.js"), "--check")).toMatchObject({ stderr: "", code: 0 });
});
