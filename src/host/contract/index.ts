export type * from "./conversations.ts";
export * from "./effects.ts";
export * from "./errors.ts";
export type * from "./events.ts";
export type * from "./habits.ts";
export * from "./host.ts";
export type * from "./setup.ts";
export * from "./timeouts.ts";
export type * from "./transcripts.ts";
