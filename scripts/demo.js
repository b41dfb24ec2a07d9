// Fills in and saves a form in a real GTK app while a person types in another window, on a private desktop.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";
import { Driver } from "secondseat";
import { startDesktop } from "secondseat/desktop";
import { launch } from "../test/support/apps.js";
import { seatPerson } from "../test/support/person.js";
import { connect } from "../test/support/x-connection.js";

const SENTENCE = "I am typing here while the agent fills in the form behind me.";
const KEYSTROKE_MS = 60;
const WANTED = {
  Name: "Zoë Müller",
  Notes: "naïve café 中文 😀",
  Subscribe: true,
  Large: true,
  Quantity: 3,
  Volume: 80,
  Tabs: "Advanced",
};

const out = (name) => fileURLToPath(new URL(`../out/${name}`, import.meta.url));

/** The agent's part: one read of the window, then actions on what it found. */
async function fillForm(call) {
  const { windows } = await call("list_windows", {}, "every window");
  const { window_id } = windows.find(({ title }) => title === "Order form");

  // One read gives the screenshot, and a token for each element.
  const { elements } = await call("get_window_state", { window_id, tree_format: "elements" }, "Order form");
  const find = (name) => elements.find(({ label }) => label === name);
  const act = (tool, name, args) => call(tool, { element_token: find(name).element_token, ...args }, name);

  await act("type_text", "Name", { text: WANTED.Name });
  await act("type_text", "Notes", { text: WANTED.Notes });
  await act("click", "Subscribe");
  await act("click", "Large");
  await act("set_value", "Quantity", { value: WANTED.Quantity });
  await act("set_value", "Volume", { value: WANTED.Volume });
  await act("click", "Advanced");

  // A point is in pixels of the screenshot. This one lies under the person's window, and still reaches the form.
  const { x, y, w, h } = find("Canvas").screenshot_frame;
  await call("click", { window_id, x: x + w / 2, y: y + h / 2 }, "Canvas, by pixel");

  await act("click", "Save");
}

function printRow(tool, target, route, effect, time) {
  console.log(`  ${tool.padEnd(18)}${target.padEnd(18)}${route.padEnd(18)}${effect.padEnd(14)}${time.padStart(9)}`);
}

/** callTool never rejects: a failure is a result with a code. Here any failure ends the demo. */
function unwrap({ isError, structuredContent }) {
  if (isError) throw new Error(`${structuredContent.code}: ${structuredContent.message}`);
  return structuredContent;
}

async function printedCall(driver, tool, args, target) {
  const start = performance.now();
  const result = unwrap(await driver.callTool(tool, args));
  printRow(tool, target, result.route ?? "-", result.effect ?? "-", `${(performance.now() - start).toFixed(1)} ms`);
  return result;
}

function check(what, actual, expected, shown = JSON.stringify(actual)) {
  const right = isDeepStrictEqual(actual, expected);
  const wrong = `${JSON.stringify(actual)}, and not ${JSON.stringify(expected)}`;
  console.log(`  ${right ? "✓" : "✗"} ${what.padEnd(16)}${right ? shown : wrong}`);
  if (!right) process.exitCode = 1;
}

/** Puts the person's window over part of the form, with their pointer resting in it, and colours the desktop. */
async function seatInFront(desktop) {
  const person = await seatPerson(desktop, { title: "The person's window" });
  const server = await connect(desktop);
  await server.place(person.windowId, { x: 440, y: 220, width: 480, height: 120 });
  await server.request("WarpPointer", 0, person.windowId, 0, 0, 0, 0, 400, 80);
  await server.request("ChangeWindowAttributes", server.root, { backgroundPixel: 0x3b4252 });
  await server.request("ClearArea", server.root, 0, 0, 0, 0, 0);
  server.close();
  return person;
}

const desktop = await startDesktop({ width: 960, height: 640 });
const driver = await Driver.create({ env: desktop.env });
try {
  const saveTo = join(desktop.env.TMPDIR, "order.json");
  const form = await launch(desktop, "gtk3", { title: "Order form", x: 40, y: 50, saveTo });
  const person = await seatInFront(desktop);
  const before = await person.observe();

  console.log("\nA person types in their own window. Behind it, the driver fills in a form:\n");
  printRow("Tool", "Target", "Route", "Effect", "Time");
  await Promise.all([
    person.type(SENTENCE, { delayMs: KEYSTROKE_MS }),
    person.waitFor({ type: "key" }).then(() => fillForm((...step) => printedCall(driver, ...step))),
  ]);
  console.log("\n  confirmed: the driver read the change back. unverifiable: it was sent, with nothing to read back.");

  console.log("\nWhat the app itself saved and recorded:\n");
  await form.waitFor({ type: "click", name: "Save" });
  const saved = JSON.parse(readFileSync(saveTo, "utf8"));
  for (const [name, value] of Object.entries(WANTED)) check(name, saved[name], value);
  check("Canvas clicks", form.events.filter(({ type }) => type === "press").length, 1);

  console.log("\nWhat the person has:\n");
  const after = await person.observe();
  const strays = person.events.filter(({ type }) => type !== "key");
  check("Text", await person.text(), SENTENCE);
  check("Active window", after.active, before.active, "unchanged");
  check("Keyboard focus", after.focus, before.focus, "unchanged");
  check("Pointer", after.pointer, before.pointer, "unchanged");
  check("Stacking order", after.stacking, before.stacking, "unchanged");
  check("Interruptions", strays, [], "no stray click, and focus was never lost");

  console.log("\nPictures:\n");
  const screen = unwrap(await driver.callTool("get_desktop_state", { screenshot_out_file: out("demo.png") }));
  const window = unwrap(
    await driver.callTool("get_window_state", { pid: form.pid, screenshot_out_file: out("demo-window.png") }),
  );
  console.log(`  The desktop, as the person sees it:  ${screen.screenshot_file_path}`);
  console.log(`  The form, as the driver sees it:     ${window.screenshot_file_path}\n`);

  await Promise.all([form.close(), person.close()]);
} finally {
  await driver.close();
  await desktop.close();
}
