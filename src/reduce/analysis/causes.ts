// The omission causes that several passes share.

import { FAR_MERGE_DISTANCE, type OmissionCause } from "../document.ts";

export const PASSING_TESTS: OmissionCause = { reason: "passing-test", label: "passing tests", isCountable: true };
/** The lines that only announce or group passing tests. */
export const TEST_HEADINGS: OmissionCause = {
  reason: "passing-test",
  label: "test headings",
  isCountable: true,
  isMinor: true,
};
export const SIMILAR_LINES: OmissionCause = { reason: "similar", label: "similar lines", isCountable: true };
export const LIBRARY_FRAMES: OmissionCause = { reason: "library-frame", label: "library frames", mergeDistance: 8 };
/** For numbered source and carets, whose gaps are evident from the lines that remain. */
export const SOURCE_CONTEXT: OmissionCause = {
  reason: "source-context",
  label: "source context",
  mergeDistance: FAR_MERGE_DISTANCE,
};
