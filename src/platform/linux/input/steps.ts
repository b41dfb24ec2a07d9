/** One thing that a seat does. The kinds mirror `Step` in native/linux/x11/seat.hh. */
export type Step = readonly [kind: number, a: number, b: number];

export const step = {
  move: (x: number, y: number): Step => [0, x, y],
  button: (button: number, down: boolean): Step => [1, button, Number(down)],
  key: (keycode: number, down: boolean): Step => [2, keycode, Number(down)],
  guardedKey: (keycode: number): Step => [3, keycode, 1],
  lock: (modifiers: number, group: number): Step => [4, modifiers, group],
  postedKey: (keycode: number, down: boolean, state: number): Step => [down ? 5 : 6, keycode, state],
  holdFocus: (): Step => [7, 0, 0],
};

/**
 * A burst must fit xcb's 16 KiB buffer, or it would leave in two writes, and a kill between them could leave a key
 * down. A step is at most 64 bytes, but for a guarded one, of which a burst has few.
 */
export const STEPS_PER_BURST = 200;
