import type { LineFormat } from "./format.ts";

/** Reports that a step of a CI job, or the job, failed. */
export const STEP_FAILURE_FORMATS: LineFormat[] = [
  { tools: "GitHub, Azure", pattern: /^##\[error\]/, example: "##[error]Process completed with exit code 2." },
  { tools: "GitLab", pattern: /^ERROR: Job failed/, example: "ERROR: Job failed: exit code 1" },
  { tools: "CircleCI", pattern: /^Exited with code/, example: "Exited with code exit status 1" },
  { tools: "Travis", pattern: /^The command ".*" exited with [1-9]/, example: 'The command "make" exited with 2.' },
];

export const STEP_START_FORMATS: LineFormat[] = [
  { tools: "GitHub", pattern: /^(?:.*\t)?(?:##\[group\]Run |Post job cleanup)/, example: "##[group]Run make docs" },
  { tools: "Azure", pattern: /^##\[section\]Starting: /, example: "##[section]Starting: Build" },
  { tools: "GitLab", pattern: /^section_start:/, example: "section_start:1700000000:step_script" },
];
