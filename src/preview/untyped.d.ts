declare module "*.lua" {
  const source: string;
  export default source;
}

/** Bun provides these at run time, but its type package does not declare them. */
declare module "bun" {
  interface DiffPart {
    value: string;
    added: boolean;
    removed: boolean;
    count: number;
  }
  namespace diff {
    function lines(before: string, after: string): DiffPart[];
    function words(before: string, after: string): DiffPart[];
  }
}
