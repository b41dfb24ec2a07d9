import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { Sessions } from "../../src/driver/sessions.ts";
import { Deadline } from "../../src/model/deadline.ts";
import { LIMITS, TIMES } from "../../src/model/limits.ts";
import { Turns } from "../../src/model/turns.ts";
import { holds } from "../support/property.js";

const NEVER = new Promise(() => {});
afterEach(() => vi.useRealTimers());

test("a deadline ends a wait, and so does its signal", async () => {
  await expect(Deadline.run(1, (deadline) => deadline.race(NEVER))).rejects.toMatchObject({ code: "timeout" });
  await expect(Deadline.run(60_000, (deadline) => deadline.race(NEVER), AbortSignal.timeout(1))).rejects.toMatchObject({
    code: "aborted",
  });
});

test("those who share a key go one at a time and in order, whoever gives up", () =>
  holds(
    fc.array(fc.record({ keys: fc.subarray(["a", "b", "c"]), givesUp: fc.boolean(), ticks: fc.nat(20) }), {
      maxLength: 12,
    }),
    async (calls) => {
      const turns = new Turns();
      const log = [];
      await Promise.allSettled(
        calls.map(({ keys, givesUp, ticks }, index) =>
          Deadline.run(5_000, async (deadline) => {
            const turn = turns.enter(keys, deadline);
            if (givesUp) deadline.cancel(new Error("gave up"));
            const end = await turn;
            log.push(index);
            for (let tick = 0; tick < ticks; tick++) await null;
            log.push(index);
            end();
          }),
        ),
      );
      for (const key of ["a", "b", "c"]) {
        const expected = calls.flatMap(({ keys, givesUp }, index) =>
          keys.includes(key) && !givesUp ? [index, index] : [],
        );
        expect(log.filter((index) => calls[index].keys.includes(key))).toEqual(expected);
      }
    },
  ));

test("an idle session gives up its seat, and its label starts afresh", async () => {
  vi.useFakeTimers();
  const release = vi.fn(async () => {});
  const sessions = new Sessions({ release });
  const keyOf = () => sessions.use("agent", async ({ key }) => key);
  const first = await keyOf();
  await vi.advanceTimersByTimeAsync(TIMES.sessionIdleMs - 1);
  expect(release).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1);
  expect(release).toHaveBeenCalledExactlyOnceWith(first);
  expect(await keyOf()).not.toBe(first);
});

test("one session too many is refused", async () => {
  const sessions = new Sessions({ release: async () => {} });
  for (let count = 0; count < LIMITS.sessions; count++) sessions.start(`agent ${count}`);
  expect(() => sessions.start("one more")).toThrow(/End one first/);
  await sessions.close();
});
