import { execFile } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { beforeAll, expect, test } from "vitest";

const path = (name) => fileURLToPath(new URL(`../${name}`, import.meta.url));
const PICTURES = { "out/demo.png": [960, 640], "out/demo-window.png": [620, 560] };

let demo;

beforeAll(async () => {
  for (const name of Object.keys(PICTURES)) rmSync(path(name), { force: true });
  demo = await new Promise((resolve) => {
    execFile(process.execPath, [path("scripts/demo.js")], { timeout: 80_000 }, (error, stdout, stderr) =>
      resolve({ error, stdout, stderr }),
    );
  });
});

test("it exits cleanly", () => {
  expect(demo, demo.stdout).toMatchObject({ error: null, stderr: "" });
});

test("it prints each step's route, effect and time", () => {
  const row = (tool, target, route, effect) =>
    new RegExp(`^ +${tool} +${target} +${route} +${effect} +[\\d.]+ ms$`, "m");
  expect(demo.stdout).toMatch(row("type_text", "Notes", "accessibility", "confirmed"));
  expect(demo.stdout).toMatch(row("click", "Subscribe", "accessibility", "confirmed"));
  expect(demo.stdout).toMatch(row("set_value", "Volume", "accessibility", "confirmed"));
  expect(demo.stdout).toMatch(row("click", "Canvas, by pixel", "synthetic_events", "\\w+"));
  expect(demo.stdout).toMatch(row("click", "Save", "accessibility", "\\w+"));
});

test("the app saved the form, and the person was not disturbed", () => {
  expect(demo.stdout).not.toContain("✗");
  expect(demo.stdout).toMatch(/✓ Notes +"naïve café 中文 😀"/);
  expect(demo.stdout).toMatch(/✓ Canvas clicks +1/);
  expect(demo.stdout).toMatch(/✓ Text +"I am typing here/);
  for (const what of ["Active window", "Keyboard focus", "Pointer", "Stacking order"]) {
    expect(demo.stdout).toMatch(new RegExp(`✓ ${what} +unchanged`));
  }
});

test.each(Object.entries(PICTURES))("it saves %s and says where", (name, size) => {
  const png = readFileSync(path(name));
  expect(png.toString("latin1", 1, 4)).toBe("PNG");
  expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual(size);
  expect(demo.stdout).toContain(path(name));
});
