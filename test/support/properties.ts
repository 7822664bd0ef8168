const { PROPERTY_RUNS, PROPERTY_SEED } = process.env;
const seed = PROPERTY_SEED === "random" ? Math.floor(Math.random() * 2 ** 31) : Number(PROPERTY_SEED ?? 7);

/** Returns fast-check's parameters. `PROPERTY_RUNS` multiplies `runCount`, and `PROPERTY_SEED` is a number or `random`. */
export function getPropertyOptions(runCount = 100) {
  return { seed, numRuns: Math.ceil(runCount * Number(PROPERTY_RUNS ?? 1)), endOnFailure: true };
}
