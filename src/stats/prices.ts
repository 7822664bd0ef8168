/** What a token costs relative to an uncached input token, with Anthropic's five-minute prompt cache. */
export const PRICES = { cacheRead: 0.1, cacheWrite: 1.25, output: 5 } as const;

/** The extra cost of a cached token that has to be written again. */
export const REWRITE_PRICE = PRICES.cacheWrite - PRICES.cacheRead;
