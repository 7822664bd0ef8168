/** One row of a table of tool knowledge. A test checks each row against its example. */
export interface LineFormat {
  tools: string;
  pattern: RegExp;
  example: string;
}

/** Returns one pattern that matches whatever any of `formats` matches. */
export function combineFormats(formats: readonly LineFormat[]): RegExp {
  return new RegExp(formats.map(({ pattern }) => pattern.source).join("|"));
}
