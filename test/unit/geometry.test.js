import fc from "fast-check";
import { expect, test } from "vitest";
import { centre, contains, fitWithin, toImage, toScreen } from "../../src/model/geometry.ts";
import { matchWindow } from "../../src/platform/linux/atspi/binding.ts";
import { place, placementOf } from "../../src/platform/linux/atspi/placement.ts";
import { holds } from "../support/property.js";

const length = fc.integer({ min: 1, max: 8_000 });
const area = fc.record({
  x: fc.integer({ min: -4_000, max: 4_000 }),
  y: fc.integer({ min: -4_000, max: 4_000 }),
  width: length,
  height: length,
});
const fraction = fc.double({ min: 0, max: 1, maxExcluded: true, noNaN: true });

test("every pixel of a screenshot is a pixel of what it shows", () =>
  holds(area, length, fraction, fraction, (area, edge, across, down) => {
    const image = fitWithin(area, edge, 1_150_000);
    expect(Math.max(image.width, image.height)).toBeLessThanOrEqual(edge);
    const point = {
      x: Math.min(across * image.width, image.width - 0.01),
      y: Math.min(down * image.height, image.height - 0.01),
    };
    expect(contains(area, toScreen(point, image, area))).toBe(true);
  }));

test("the middle of a 10 px target in the screenshot of a 4K window hits it", () =>
  holds(fc.nat(3_830), fc.nat(2_150), (x, y) => {
    const window = { x: -100, y: 50, width: 3_840, height: 2_160 };
    const image = fitWithin(window, 1_568, 1_150_000);
    const target = { x: window.x + x, y: window.y + y, width: 10, height: 10 };
    expect(contains(target, toScreen(centre(toImage(target, image, window)), image, window))).toBe(true);
  }));

const windowAt = (bounds, more) => ({ title: "Notes", bounds, surface: bounds, decorated: bounds, ...more });
const BOUNDS = { x: 100, y: 200, width: 600, height: 400 };
const BUTTON = { x: 10, y: 20, width: 30, height: 40 };

test.each([
  ["no border", { x: 0, y: 0, width: 600, height: 400 }, { x: 110, y: 220, width: 30, height: 40 }],
  ["a border of its own", { x: 0, y: 0, width: 590, height: 390 }, { x: 115, y: 225, width: 30, height: 40 }],
  ["a negative origin", { x: -5, y: -5, width: 600, height: 400 }, { x: 115, y: 225, width: 30, height: 40 }],
  ["a scale of 2", { x: 0, y: 0, width: 300, height: 200 }, { x: 120, y: 240, width: 60, height: 80 }],
])("a GTK4 frame in a window with %s", (_, own, frame) => {
  expect(place(BUTTON, placementOf(windowAt(BOUNDS), own, { windowCoordinates: true }))).toEqual(frame);
});

test("sentinel and empty extents give no frame", () => {
  const placement = { scale: 1, origin: { x: 0, y: 0 } };
  expect(place({ ...BUTTON, x: -(2 ** 31) }, placement)).toBeUndefined();
  expect(place({ ...BUTTON, width: 1 }, placement)).toBeUndefined();
});

test("a window is bound to a tree only where one fits it best", () => {
  const own = { name: "Notes", extents: BOUNDS };
  const elsewhere = { name: "Notes", extents: { ...BOUNDS, x: 700 } };
  const other = { name: "Other", extents: { ...BOUNDS, x: 700 } };
  expect(matchWindow(windowAt(BOUNDS), [elsewhere, own, other])).toBe(own);
  expect(matchWindow(windowAt(BOUNDS), [elsewhere, { ...elsewhere }])).toBeUndefined();
  expect(matchWindow(windowAt(BOUNDS), [other])).toBeUndefined();
});
