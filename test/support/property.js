import fc from "fast-check";

/** Checks a property with a fixed seed, so that a failure is the same on every machine. */
export function holds(...arbitrariesAndCheck) {
  return fc.assert(
    fc.asyncProperty(
      ...arbitrariesAndCheck.slice(0, -1),
      async (...values) => void (await arbitrariesAndCheck.at(-1)(...values)),
    ),
    { seed: 20_270_102, numRuns: 300 },
  );
}

/** Any text that can be typed, of every width of character. */
export const typable = fc.string({ unit: fc.constantFrom(..."aZ0 ~é€中😀\n"), maxLength: 30 });
