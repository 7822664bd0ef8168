// The run that `npm run demo` shows: one failure in the middle of 2,000 log lines. Its name keeps it out of the suite.
import { expect, test } from "bun:test";

test("every invoice is migrated", () => {
  let migratedCount = 0;
  for (let id = 1; id <= 2000; id++) {
    if (id === 1234) console.error(`ERROR invoice ${id} skipped: currency XAF has no minor unit`);
    else console.error(`INFO migrated invoice ${id}, ${++migratedCount} so far`);
  }
  expect(migratedCount).toBe(2000);
});
