import type { XEvent } from "x11";
import type { Deadline } from "../../../model/deadline.js";
import type { Toolkit } from "../toolkits.js";
import type { Display } from "./display.js";
import { windowManager, type X11Window } from "./windows.js";

let lastStamp = 0;

/** Waits up to `ms` for an event that `matches`, or for `send` to find that none will come. Says whether it did. */
export async function exchange(
  display: Display,
  send: (giveUp: () => void) => void,
  matches: (event: XEvent) => boolean,
  ms: number,
  deadline: Deadline,
): Promise<boolean> {
  let stop = (): void => {};
  const answered = new Promise<void>((resolve) => {
    stop = display.listen((event) => matches(event) && resolve());
    send(resolve);
  });
  try {
    return await deadline.waitFor(answered, ms);
  } finally {
    stop();
  }
}

/**
 * Waits until the app has handled every X event sent to it so far, or its window has gone. False if it is still
 * busy after `ms`.
 */
export async function appBarrier(
  display: Display,
  window: X11Window,
  toolkit: Toolkit,
  ms: number,
  deadline: Deadline,
): Promise<boolean> {
  // Some apps exit on a ping that they did not offer to answer.
  if (!window.answersPing && !toolkit.selectionBarrier) {
    await deadline.waitUntil(performance.now() + toolkit.blindMs);
    return true;
  }
  // Toolkits answer as they read, and act on what they have read afterwards. The second answer comes after that.
  const end = performance.now() + ms;
  return (
    (await roundTrip(display, window, ms, deadline)) && roundTrip(display, window, end - performance.now(), deadline)
  );
}

function roundTrip(display: Display, window: X11Window, ms: number, deadline: Deadline): Promise<boolean> {
  const { atoms, mailbox } = display;
  const stamp = ++lastStamp;
  const probe: XEvent = window.answersPing
    ? display.clientMessage(window.id, "WM_PROTOCOLS", [atoms._NET_WM_PING, stamp, window.id])
    : {
        name: "SelectionRequest",
        time: stamp,
        owner: window.id,
        requestor: mailbox,
        selection: atoms._SECONDSEAT_BARRIER,
        target: atoms._SECONDSEAT_BARRIER,
        property: atoms._SECONDSEAT_BARRIER,
      };
  const isAnswer = ({ name, data, time, wid }: XEvent): boolean =>
    (name === "ClientMessage" && data?.[1] === stamp && data[2] === window.id) ||
    (name === "SelectionNotify" && time === stamp) ||
    (name === "DestroyNotify" && wid === window.id);

  const send = (giveUp: () => void): void => {
    display.watchWindow(window.id);
    display.post(window.id, probe);
    display.stateOf(window.id).then((state) => state ?? giveUp(), giveUp);
  };
  return exchange(display, send, isAnswer, ms, deadline);
}

/** Waits until the window manager has dealt with every request made of it so far. */
export async function windowManagerBarrier(display: Display, ms: number, deadline: Deadline): Promise<void> {
  const { atoms, mailbox } = display;
  const [manager, supported] = await deadline.race(
    Promise.all([windowManager(display), display.numbers(display.root, "_NET_SUPPORTED")]),
  );
  if (!manager || !supported.includes(atoms._NET_REQUEST_FRAME_EXTENTS)) return;
  await exchange(
    display,
    () => display.tellWindowManager(mailbox, "_NET_REQUEST_FRAME_EXTENTS", []),
    ({ name, wid }) => name === "PropertyNotify" && wid === mailbox,
    ms,
    deadline,
  );
}
