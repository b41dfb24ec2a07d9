// The results as Markdown.

const NAMES = { secondseat: "secondseat", cua: "Cua Driver" };
const HEADINGS = ["Case", "secondseat", "p95", "Cua Driver", "p95", "Ratio", "Target", "Returned (secondseat / Cua)"];
const IS_NUMBER = [false, true, true, true, true, true, false, false];

const amount = (value, unit) => (value === undefined ? "-" : `${value.toFixed(value < 100 ? 1 : 0)}${unit}`);
/** Rounded down, so that a ratio just under its target does not print as the target. */
const times = (ratio) => amount(ratio && Math.floor(ratio * 10) / 10, "x");
const verdict = (target, met) => `${target}: ${met === undefined ? "no figure" : met ? "met" : "**missed**"}`;

function timeCells({ medianMs, p95Ms, failures, samples }) {
  const failed = failures.length > 0 ? ` (**${failures.length} of ${samples.length} failed**)` : "";
  return [amount(medianMs, " ms") + failed, amount(p95Ms, " ms")];
}

function returned(...both) {
  const pair = (field, per) => both.map((one) => (one[field] ? Math.round(one[field] / per) : "-")).join(" / ");
  return both.some(({ pngBytes }) => pngBytes)
    ? `${pair("pngBytes", 1024)} KiB of PNG`
    : `${pair("elements", 1)} elements`;
}

function caseRow({ name, ratio, target, met, secondseat, cua }) {
  const goal = target ? verdict(`${target}x`, met) : "";
  return [name, ...timeCells(secondseat), ...timeCells(cua), times(ratio), goal, returned(secondseat, cua)];
}

function memoryRow({ secondseatMiB, cuaMiB, ratio, targetMiB, met }) {
  const goal = verdict(`under ${targetMiB} MiB`, met);
  return ["Peak RSS", amount(secondseatMiB, " MiB"), "", amount(cuaMiB, " MiB"), "", times(ratio), goal, ""];
}

function table(rows) {
  const widths = HEADINGS.map((heading, column) => Math.max(heading.length, ...rows.map((row) => row[column].length)));
  const rule = widths.map((width, column) => (IS_NUMBER[column] ? ":" : "").padStart(width, "-"));
  const pad = (cell, column) => (IS_NUMBER[column] ? cell.padStart(widths[column]) : cell.padEnd(widths[column]));
  return [HEADINGS, rule, ...rows].map((row) => `| ${row.map(pad).join(" | ")} |`).join("\n");
}

function failureLines(result) {
  return Object.entries(NAMES).flatMap(([key, name]) =>
    [...new Set(result[key].failures)].map((failure) => `- ${name} failed in "${result.name}": ${failure}`),
  );
}

export function markdown({ machine, cuaVersion, runs, firstReadRuns, idleMs, cases, memory, skipped }) {
  const { cpu, cores, node, loadBefore, loadAfter } = machine;
  const load = `load average ${loadBefore.toFixed(2)} before and ${loadAfter.toFixed(2)} after`;
  return [
    `${cpu}, ${cores} cores, Node ${node}, ${load}. Cua Driver ${cuaVersion}.`,
    table([...cases.map(caseRow), memoryRow(memory)]),
    [
      `- Times are medians of ${runs} runs. A first read has ${firstReadRuns}, each by a new driver.`,
      "- Before a first read that driver has read one other, small window; in a new process it has only listed windows.",
      "- Both drivers' limits on elements and time are raised, so that no tree is cut.",
      `- Observe and click lasts until the app has recorded the click, with ${idleMs} ms idle before each spaced step.`,
      "- Cua Driver's elements include those scrolled away. secondseat's leave them out, and include labels.",
      ...skipped.map((name) => `- Skipped, because it is not installed: ${name}`),
      ...cases.flatMap(failureLines),
    ].join("\n"),
  ].join("\n\n");
}
