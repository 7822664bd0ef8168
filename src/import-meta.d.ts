interface ImportMeta {
  /** Bun expands this at build time into one lazy import per matching file. Its type package lags behind. */
  glob<Module>(pattern: string | string[]): Record<string, () => Promise<Module>>;
}
