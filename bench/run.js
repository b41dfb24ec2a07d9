// Runs secondseat beside Cua Driver on the same windows of one private desktop.
//   npm run bench -- [--only REGEX] [--runs N]
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, loadavg } from "node:os";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { startDesktop } from "../dist/desktop/index.js";
import { CASES, firstReadRuns, IDLE_MS, SCREEN, warmUp } from "./cases.js";
import { startContender } from "./contender.js";
import { markdown } from "./report.js";
import { summariseCase, summariseMemory } from "./summary.js";

const path = (name) => fileURLToPath(new URL(name, import.meta.url));

function parseOptions() {
  try {
    const options = { only: { type: "string", default: "" }, runs: { type: "string", default: "10" } };
    const { only, runs } = parseArgs({ options }).values;
    if (!/^[1-9]\d*$/.test(runs)) throw new Error("--runs takes a whole number from 1.");
    const chosen = CASES.filter(({ name }) => new RegExp(only, "i").test(name));
    if (chosen.length === 0) throw new Error(`--only matches none of:\n${CASES.map(({ name }) => name).join("\n")}`);
    return { chosen, runs: Number(runs) };
  } catch (error) {
    console.error(`${error.message}\nUsage: npm run bench -- [--only REGEX] [--runs N]`);
    process.exit(2);
  }
}

/** One scene is open at a time, so that no other app takes processor time from the one being read. */
async function measure(desktop, cases, runs) {
  const contenders = {
    secondseat: await startContender(desktop, "secondseat"),
    cua: await startContender(desktop, "cua"),
  };
  const samples = new Map();
  for (const scene of new Set(cases.map((each) => each.scene))) {
    const stage = { desktop, contenders, runs, scene, app: await scene.open(desktop) };
    await warmUp(stage);
    for (const each of cases.filter((each) => each.scene === scene)) {
      console.error(each.name);
      samples.set(each, await each.measure(stage));
    }
    await stage.app.close();
  }
  const memory = summariseMemory(await contenders.secondseat.ask("peakMemory"), await contenders.cua.ask("peakMemory"));
  await Promise.all(Object.values(contenders).map((contender) => contender.close()));
  return { memory, cases: cases.map((each) => summariseCase(each, samples.get(each))) };
}

const { chosen, runs } = parseOptions();
const possible = chosen.filter(({ scene }) => !scene.missing);
const cuaVersion = JSON.parse(readFileSync(path("node_modules/@trycua/cua-driver/package.json"), "utf8")).version;
const [loadBefore] = loadavg();
const desktop = await startDesktop(SCREEN);
const measured = await measure(desktop, possible, runs).finally(() => desktop.close());

const [loadAfter] = loadavg();
const results = {
  machine: { cpu: cpus()[0].model, cores: availableParallelism(), node: process.version, loadBefore, loadAfter },
  cuaVersion,
  runs,
  firstReadRuns: firstReadRuns(runs),
  idleMs: IDLE_MS,
  skipped: [...new Set(chosen.filter(({ scene }) => scene.missing).map(({ scene }) => scene.name))],
  ...measured,
};
mkdirSync(path("../out"), { recursive: true });
writeFileSync(path("../out/bench.json"), `${JSON.stringify(results, null, 2)}\n`);
console.log(`\n${markdown(results)}`);
console.error(`\nEvery sample is in ${path("../out/bench.json")}`);
