// What is measured. measure(stage) gives each driver's samples; a sample has `ms`, or a `failure`.
import { setTimeout as delay } from "node:timers/promises";
import { seatPerson } from "../test/support/person.js";
import { now } from "./clock.js";
import { startContender } from "./contender.js";
import { DRIVERS } from "./drivers.js";
import { busyDesktop, chromium, gtk3, gtk3Large, gtk4, mousepad, qt, widgetFactory } from "./scenes.js";

export const SCREEN = { width: 1280, height: 800 };
/** Stands for the time that an agent's model takes between steps. */
export const IDLE_MS = 500;
const CLICK_TIMEOUT_MS = 3000;
const WARM_UP_TRIES = 5;
const BURST = 5;
const REDRAW_MS = 100;

/** Fewer, because each takes a new process. */
export const firstReadRuns = (runs) => Math.ceil(runs / 2);

const windowOf = ({ pid, windowId }) => ({ pid, window_id: windowId });

/** The drivers take turns, and swap places each round. A turn gives one sample or several. */
async function inTurns(rounds, turn) {
  const names = Object.keys(DRIVERS);
  const samples = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round < rounds; round++, names.reverse()) {
    for (const name of names) samples[name].push(...[await turn(name)].flat());
  }
  return samples;
}

const read = (contender, { app, scene }, args) =>
  contender.ask("readTree", { window: windowOf(app), landmark: scene.landmark, args });

/** An app builds its accessible objects for whoever asks first. Neither driver is to be charged for that. */
export async function warmUp(stage) {
  if (!stage.scene.landmark) return;
  for (const contender of Object.values(stage.contenders)) {
    for (let tries = 0; tries < WARM_UP_TRIES; tries++) {
      if (!(await read(contender, stage)).failure) break;
    }
  }
}

/** With `running`, the driver has read one other, small window before, so its own start-up is behind it. */
const firstRead =
  ({ running, args }) =>
  async (stage) => {
    const other = running && (await seatPerson(stage.desktop));
    const samples = await inTurns(firstReadRuns(stage.runs), async (name) => {
      const fresh = await startContender(stage.desktop, name);
      if (other) await fresh.ask("readTree", { window: windowOf(other) });
      return read(fresh, stage, args).finally(() => fresh.close());
    });
    if (other) await other.close();
    return samples;
  };

const repeatRead = (stage) => inTurns(stage.runs, (name) => read(stage.contenders[name], stage));

/**
 * The screen is never still, as it has animations. With `moving`, a window as high as it is moved before each shot.
 * Cua Driver runs ImageMagick where it finds it, and is much faster where it does not: `bare` hides it.
 */
const screenshot =
  ({ moving, bare }) =>
  async ({ desktop, contenders, runs, app }) => {
    const cua = bare ? await startContender(desktop, "cua", { PATH: desktop.env.TMPDIR }) : contenders.cua;
    const turn = async (name) => {
      if (moving) await app.shift();
      await delay(REDRAW_MS);
      return { ...contenders, cua }[name].ask("shootDesktop", SCREEN);
    };
    await inTurns(1, turn);
    return inTurns(runs, turn).finally(() => bare && cua.close());
  };

/** The step is over when the call has returned and the app has recorded the click, whichever comes later. */
async function observeAndClick(contender, app) {
  const since = app.events.length;
  const record = (timeout) => app.waitFor({ type: "click", name: "Save" }, { since, timeout }).then(now, () => {});
  const arrival = record(60_000);
  const step = await contender.ask("observeAndClick", { window: windowOf(app), label: "Save" });
  if (step.failure) return step;
  if (!(await record(CLICK_TIMEOUT_MS))) return { failure: "The app did not record the click" };
  const { start, observed, returned, elements } = step;
  const ms = Math.max(returned, await arrival) - start;
  return { ms, observeMs: observed - start, clickCallMs: returned - observed, elements };
}

async function spacedClicks({ contenders, app, runs }) {
  const turn = async (name) => {
    await delay(IDLE_MS);
    return observeAndClick(contenders[name], app);
  };
  await inTurns(1, turn);
  return inTurns(runs, turn);
}

/** A turn is a burst, or one driver's step would be the other's gap. Its first step follows no click, and is left out. */
function backToBackClicks({ contenders, app, runs }) {
  return inTurns(Math.ceil(runs / BURST), async (name) => {
    const samples = [];
    while (samples.length <= Math.min(runs, BURST)) samples.push(await observeAndClick(contenders[name], app));
    return samples.filter(({ failure }, index) => index > 0 || failure);
  });
}

const READ = [mousepad, widgetFactory, gtk3, gtk3Large, gtk4, qt, chromium];
const CLICKED = [gtk3, gtk4, qt, chromium];

/** `target` is how many times faster than Cua Driver secondseat is to be. */
const on = (scenes, title, measure, target) =>
  scenes.map((scene) => ({ name: `${title}: ${scene.name}`, scene, measure, target }));

export const CASES = [
  ...on(READ, "First tree read", firstRead({ running: true }), 5),
  ...on(READ, "First tree read, new process", firstRead({ running: false }), 5),
  // By default Cua Driver returns what is scrolled away and secondseat does not. Here both do.
  ...on([gtk3], "First tree read, full_output", firstRead({ running: true, args: { full_output: true } })),
  ...on(READ, "Repeat tree read", repeatRead),
  ...[false, true].flatMap((bare) =>
    [false, true].map((moving) => ({
      name: `Desktop screenshot${bare ? ", no ImageMagick" : ""}: ${moving ? "all changed" : "small change"}`,
      scene: busyDesktop,
      measure: screenshot({ moving, bare }),
      target: 10,
    })),
  ),
  ...on(CLICKED, "Observe and click", spacedClicks, 10),
  ...on([gtk3], "Observe and click, back to back", backToBackClicks, 10),
];
