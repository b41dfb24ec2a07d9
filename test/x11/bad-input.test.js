import { describe, expect, test } from "vitest";
import { launch } from "../support/apps.js";
import { useApp, useStage } from "../support/stage.js";

const stage = useStage();

describe("bad input is refused with its cause, and nothing is sent or lost", () => {
  const fixture = useApp(stage, "gtk3", { covered: false });

  test.each([
    ["clik", () => ({}), "unknown_tool", /Did you mean "click"/],
    ["toString", () => ({}), "unknown_tool", /no tool/],
    ["click", () => '{"x":1}', "invalid_arguments", /must be an object/],
    ["click", ({ at }) => ({ ...at, elementToken: "x" }), "invalid_arguments", /Did you mean "element_token"/],
    ["click", ({ at }) => at, "invalid_arguments", /Say what to click/],
    ["click", ({ at }) => ({ ...at, x: 5 }), "invalid_arguments", /x and y/],
    ["click", ({ at }) => ({ ...at, x: Number.NaN, y: 5 }), "invalid_arguments", /x: /],
    ["click", ({ at }) => ({ ...at, x: 5, y: 5, modifier: ["a"] }), "invalid_arguments", /ctrl, shift/],
    ["click", ({ at }) => ({ ...at, x: 620, y: 5 }), "point_outside_window", /620x560/],
    ["click", ({ at }) => ({ ...at, x: 5, y: -1 }), "point_outside_window", /outside/],
    ["click", () => ({ x: 5, y: 5 }), "desktop_coordinate_scope_required", /window_id/],
    ["click", ({ at }) => ({ ...at, x: 5, y: 5, session: "blind" }), "screenshot_context_missing", /get_window_state/],
    ["click", ({ at }) => ({ ...at, x: 5, y: 5, capture_id: "nope" }), "capture_id_invalid", /nope/],
    ["click", ({ save }) => ({ element_token: save, x: 5, y: 5 }), "conflicting_element_target", /not both/],
    [
      "click",
      ({ save, person }) => ({ element_token: save, window_id: person }),
      "conflicting_element_target",
      /token is from/,
    ],
    ["click", () => ({ element_token: "11" }), "stale_element_token", /is not a token/],
    ["click", () => ({ element_token: "s00000000:1" }), "stale_element_token", /get_window_state/],
    ["click", ({ save }) => ({ element_token: `${save}999` }), "invalid_element_token", /no row/],
    ["click", ({ at }) => ({ ...at, name: "Saev" }), "element_not_found", /Did you mean "Save"/],
    ["click", ({ at }) => ({ ...at, role: "checkbox" }), "ambiguous_element_target", /0: check box "Subscribe"/],
    ["drag", ({ at }) => ({ ...at, from_x: 400, from_y: 200, to_x: 900, to_y: 200 }), "point_outside_window", /900/],
    ["press_key", ({ at }) => ({ ...at, key: "Entr" }), "invalid_arguments", /Did you mean "enter"/],
    ["press_key", () => ({ key: "a" }), "invalid_arguments", /Name a window/],
    ["press_key", () => ({ window_id: 12345, key: "a" }), "window_id_not_found", /12345/],
    ["press_key", () => ({ pid: process.pid, key: "a" }), "window_target_not_found", /no window/],
    ["press_key", ({ at }) => ({ ...at, pid: process.pid, key: "a" }), "window_target_not_found", /does not belong/],
    ["hotkey", ({ at }) => ({ ...at, keys: "Cmd+A" }), "invalid_arguments", /ctrl, not cmd/],
    ["hotkey", ({ at }) => ({ ...at, keys: ["a", "b"] }), "invalid_arguments", /exactly one/],
    ["type_text", ({ at }) => at, "invalid_arguments", /text is required/],
    ["type_text", ({ at }) => ({ ...at, text: "ok\u0000" }), "invalid_arguments", /U\+0000 at index 2/],
    ["type_text", ({ at }) => ({ ...at, text: "ok\ud83d" }), "invalid_arguments", /U\+D83D/],
    ["type_text", ({ at }) => ({ ...at, text: "x".repeat(100_001) }), "limit_exceeded", /100000/],
    [
      "get_window_state",
      ({ at }) => ({ ...at, since: "latest", full_output: true }),
      "invalid_arguments",
      /do not combine/,
    ],
    ["get_window_state", ({ at }) => ({ ...at, screenshot_out_file: "notes.txt" }), "invalid_arguments", /\.png/],
  ])("%s, case %#", async (tool, argsFrom, code, message) => {
    const save = (await stage.read(fixture.app)).token("Save");
    const args = argsFrom({ at: fixture.at, save, person: stage.person.windowId });
    expect(await stage.unnoticed(() => stage.refused(tool, args))).toMatchObject({
      code,
      message: expect.stringMatching(message),
    });
    await fixture.app.state();
    expect(fixture.app.events).toEqual([]);
    await stage.ok("click", { element_token: save });
  });

  test("arguments are taken as models and people write them", async () => {
    await stage.ok("click", {
      window_id: BigInt(fixture.app.windowId),
      role: "Push Button",
      name: " save ",
      x: null,
      y: null,
    });
    expect((await fixture.app.state()).status).toBe("Saved 1");
  });

  test("a call that is aborted before it starts sends nothing", async () => {
    const refusal = await stage.refused("press_key", { ...fixture.at, key: "a" }, { signal: AbortSignal.abort() });
    expect(refusal.code).toBe("aborted");
    expect((await fixture.app.state()).values.Name).toBe("");
  });
});

test("a window that has closed is refused, by id and by token", async () => {
  const app = await launch(stage.desktop, "gtk3");
  const { token } = await stage.read(app);
  await app.close();
  await stage.person.stepAside();
  expect((await stage.refused("click", { element_token: token("Save") })).code).toBe("window_id_not_found");
  expect((await stage.refused("get_window_state", { window_id: app.windowId })).code).toBe("window_id_not_found");
});
