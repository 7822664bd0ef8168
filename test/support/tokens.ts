import { countTokens as countO200kTokens } from "gpt-tokenizer/encoding/o200k_base";

export const countTokens = (text) => countO200kTokens(text, { disallowedSpecial: new Set() });
