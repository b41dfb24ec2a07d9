// From samples to figures, and whether they meet their targets.

const MEMORY_TARGET_MIB = 100;

/** Interpolates between the two nearest samples. Undefined where there are none. */
function quantile(values, fraction) {
  if (values.length === 0) return undefined;
  const sorted = values.toSorted((a, b) => a - b);
  const position = (sorted.length - 1) * fraction;
  const [below, above] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
  return below + (above - below) * (position % 1);
}

function figures(samples) {
  const all = (field) => samples.map((sample) => sample[field]).filter((value) => value !== undefined);
  return {
    medianMs: quantile(all("ms"), 0.5),
    p95Ms: quantile(all("ms"), 0.95),
    elements: quantile(all("elements"), 0.5),
    pngBytes: quantile(all("pngBytes"), 0.5),
    failures: all("failure"),
    samples,
  };
}

/** A failure of ours misses the target, however fast the rest were. With no time for Cua Driver there is no verdict. */
export function summariseCase({ name, target }, samples) {
  const [secondseat, cua] = [figures(samples.secondseat), figures(samples.cua)];
  const ratio = cua.medianMs / secondseat.medianMs || undefined;
  const met = target && (secondseat.failures.length > 0 ? false : ratio && ratio >= target);
  return { name, ratio, target, met, secondseat, cua };
}

export function summariseMemory(secondseat, cua) {
  return {
    secondseatMiB: secondseat.mib,
    cuaMiB: cua.mib,
    ratio: cua.mib / secondseat.mib || undefined,
    targetMiB: MEMORY_TARGET_MIB,
    met: secondseat.mib < MEMORY_TARGET_MIB,
  };
}
