// What is measured. measure(stage) gives each driver's samples; a sample has `ms`, or a `failure`.
import { setTimeout as delay } from "node:timers/promises";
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

const firstRead = (args) => (stage) =>
  inTurns(firstReadRuns(stage.runs), async (name) => {
    const fresh = await startContender(stage.desktop, name);
    return read(fresh, stage, args).finally(() => fresh.close());
  });

const repeatRead = (stage) => inTurns(stage.runs, (name) => read(stage.contenders[name], stage));

async function screenshot({ contenders, runs }) {
  const turn = (name) => contenders[name].ask("shootDesktop", SCREEN);
  await inTurns(1, turn);
  return inTurns(runs, turn);
}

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
  ...on(READ, "First tree read", firstRead(), 5),
  // By default Cua Driver returns what is scrolled away and secondseat does not. Here both do.
  ...on([gtk3], "First tree read, full_output", firstRead({ full_output: true })),
  ...on(READ, "Repeat tree read", repeatRead),
  ...on([busyDesktop], "Desktop screenshot", screenshot, 10),
  ...on(CLICKED, "Observe and click", spacedClicks, 10),
  ...on([gtk3], "Observe and click, back to back", backToBackClicks, 10),
];
