// One driver in a process of its own. It takes the steps that its parent asks for, and times them here.
import { readFileSync } from "node:fs";
import { now } from "./clock.js";
import { DRIVERS } from "./drivers.js";

/** Both drivers get these limits, so that neither cuts a tree. By default Cua Driver stops reading after 1 s. */
const WHOLE_TREE = { max_elements: 5000, timeout_ms: 30_000 };

const driver = await DRIVERS[process.argv[2]]();

async function call(tool, args) {
  const result = await driver.call(tool, args);
  if (result.error !== undefined) throw new Error(`${tool}: ${result.error}`);
  return result;
}

function find({ elements = [], degraded_reason }, label) {
  const element = elements.find((each) => each.label?.trim() === label);
  if (!element) throw new Error(`"${label}" is not among ${elements.length} elements. ${degraded_reason ?? ""}`);
  return element;
}

const steps = {
  async listWindows() {
    await call("list_windows", {});
    return {};
  },

  async readTree({ window, landmark, args }) {
    const asked = { ...window, ...WHOLE_TREE, tree_format: "elements", include_screenshot: false, ...args };
    const start = now();
    const { structured } = await call("get_window_state", asked);
    const ms = now() - start;
    if (structured.truncated) throw new Error(`The tree was cut: ${structured.truncation_reason}`);
    if (landmark) find(structured, landmark);
    return { ms, elements: structured.elements.length };
  },

  async shootDesktop({ width, height }) {
    const start = now();
    const { png } = await call("get_desktop_state", {});
    const ms = now() - start;
    const header = Buffer.from(png.slice(0, 32), "base64");
    const size = `${header.readUInt32BE(16)}x${header.readUInt32BE(20)}`;
    if (size !== `${width}x${height}`) throw new Error(`The screenshot is ${size}`);
    return { ms, pngBytes: Buffer.byteLength(png, "base64") };
  },

  async observeAndClick({ window, label }) {
    const start = now();
    const { structured, png } = await call("get_window_state", { ...window, ...WHOLE_TREE, tree_format: "elements" });
    const observed = now();
    if (!png) throw new Error("There was no screenshot");
    await call("click", { element_token: find(structured, label).element_token });
    return { start, observed, returned: now(), elements: structured.elements.length };
  },

  // Not getrusage, whose peak starts at that of the parent process.
  peakMemory: () => ({ mib: /VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1] / 1024 }),
};

process.on("message", async ({ step, args }) => {
  try {
    process.send(await steps[step](args));
  } catch (error) {
    process.send({ failure: error.message.trim().split("\n")[0] });
  }
});
process.once("disconnect", () => driver.close().finally(() => process.exit()));
process.send({});
