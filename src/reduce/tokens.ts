/** The substrings that a tokenizer never joins: each is at least one token, and in ordinary output seldom more. */
const PRETOKEN =
  / ?[A-Z]?[a-z]{1,16}| ?[A-Z]{1,16}|\d{1,3}| ?[!-/:-@[-`{-~]{1,64}\n*|\s{1,64}|[─━═]{1,16}|[^\0-\x7f]{1,8}|./gs;

/** A smaller saving is not worth the risk that the reader needs an omitted line. */
export const MIN_SAVED_TOKENS = 100;

/** Returns a low estimate of the tokens in `text`. Stops counting at `limit`. */
export function estimateTokens(text: string, limit = Number.POSITIVE_INFINITY): number {
  let tokenCount = 0;
  PRETOKEN.lastIndex = 0;
  while (tokenCount < limit && PRETOKEN.test(text)) tokenCount++;
  return tokenCount;
}

/** Returns whether `reduced` plus a notice of `noticeChars` is over `minTokens` tokens shorter than `original`. */
export function savesTokens(original: string, reduced: string, noticeChars: number, minTokens: number): boolean {
  if (reduced.length + noticeChars >= original.length) return false;
  // A path with random digits takes a token for every two characters.
  const threshold = estimateTokens(reduced) * 1.03 + noticeChars / 2 + minTokens;
  return estimateTokens(original, threshold + 1) > threshold;
}
