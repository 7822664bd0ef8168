const MAX_NESTING_DEPTH = 500;

export function startsLikeJson(text: string): boolean {
  return /^\s*[[{]/.test(text);
}

/** Returns whether `text` is one JSON array or object, or one on each line. */
export function isJson(text: string): boolean {
  if (!startsLikeJson(text)) return false;
  const { done, error } = Bun.JSONL.parseChunk(text);
  return (done && !error) || parseJson(text) !== undefined;
}

/** Preserves the digits of every number. Returns undefined for invalid JSON and past `MAX_NESTING_DEPTH`. */
export function parseJson(text: string): unknown {
  const preserveDigits = (_key: string, value: unknown, { source }: { source?: string } = {}): unknown =>
    typeof value === "number" && source !== String(value) ? JSON.rawJSON(source as string) : value;
  try {
    const value = JSON.parse(text);
    if (exceedsDepth(value, MAX_NESTING_DEPTH)) return undefined;
    return /\d{16}|\.\d*0[^\d"]/.test(text) ? JSON.parse(text, preserveDigits) : value;
  } catch {
    return undefined;
  }
}

function exceedsDepth(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((item) => exceedsDepth(item, depth - 1));
}
