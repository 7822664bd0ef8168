declare module "bun" {
  /** Bun's type package lags behind. */
  namespace diff {
    function createPatch(before: string, after: string, options?: { oldFileName?: string }): string;
  }
}
