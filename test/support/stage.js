// A private desktop with a person at work on it, and a driver, for the length of one suite.
import { afterAll, beforeAll, beforeEach, expect } from "vitest";
import { startDesktop } from "../../src/desktop/index.ts";
import { Driver } from "../../src/index.ts";
import { TOOLS } from "../../src/tools/registry.ts";
import { failure } from "../../src/tools/results.ts";
import { centre, launch } from "./apps.js";
import { hasChromium } from "./chromium.js";
import { seatPerson } from "./person.js";

class Stage {
  /** Any result. Every one that passes through here is checked against its tool's own schema. */
  async call(name, args, options) {
    const result = await this.driver.callTool(name, args, options);
    const schema = result.isError ? failure : TOOLS[name].output;
    expect(schema.strict().parse(result.structuredContent)).toEqual(result.structuredContent);
    return result;
  }

  /** The structured content of a call that must not fail. */
  async ok(name, args, options) {
    const { isError, content, structuredContent } = await this.call(name, args, options);
    expect(isError, content[0].text).toBe(false);
    return structuredContent;
  }

  /** The failure of a call that must be refused. */
  async refused(name, args, options) {
    const { isError, content, structuredContent } = await this.call(name, args, options);
    expect(isError, content[0].text).toBe(true);
    expect(structuredContent.effect).toBe("refused");
    return structuredContent;
  }

  /** Runs `work`, and fails if the person could have noticed it. */
  async unnoticed(work) {
    const before = await this.person.observe();
    this.person.events.length = 0;
    const result = await work();
    expect(await this.person.observe()).toEqual(before);
    expect(this.person.events).toEqual([]);
    return result;
  }

  /** Reads the app's window. `element` finds a control by its label, and `pixel` a point in one by the app's own account. */
  async read(app, options = {}) {
    const state = await this.ok("get_window_state", {
      window_id: app.windowId,
      tree_format: "both",
      timeout_ms: 10_000,
      ...options,
    });
    const element = (label) => state.elements.find((each) => each.label === label && each.role_class !== "text");
    const pixel = async (name, offset) => {
      const rect = (await app.state()).rects[name];
      const { x, y } = offset ? { x: rect.x + offset.x, y: rect.y + offset.y } : centre(rect);
      return { x: x - state.window_bounds.x, y: y - state.window_bounds.y };
    };
    return { ...state, element, pixel, token: (label) => element(label).element_token };
  }
}

export function useStage({ seat, ...options } = {}) {
  const stage = new Stage();
  beforeAll(async () => {
    stage.desktop = await startDesktop(options);
    stage.person = await seatPerson(stage.desktop);
    stage.driver = await Driver.create({ env: stage.desktop.env, seat });
  });
  afterAll(async () => {
    await stage.driver?.close();
    await stage.person?.close();
    await stage.desktop?.close();
  });
  return stage;
}

/** Has a fixture running for the suite. Before each test it is reset, and the person sits beside it or covers it. */
export function useApp(stage, toolkit, { covered = true, ...options } = {}) {
  const fixture = {};
  const missing = toolkit === "chromium" && !hasChromium();
  beforeAll(async () => {
    if (!missing) fixture.app = await launch(stage.desktop, toolkit, options);
  });
  beforeEach(async ({ skip }) => {
    skip(missing, "Chromium is not installed");
    await fixture.app.command("reset");
    await (covered ? stage.person.cover(fixture.app) : stage.person.stepAside());
    fixture.at = { window_id: fixture.app.windowId };
  });
  afterAll(() => fixture.app?.close());
  return fixture;
}
