export type PatternNode =
  /** One character or assertion, which the native engine matches without backtracking. */
  | { type: "atom"; source: string; flags: string }
  | { type: "group"; branches: PatternNode[][] }
  | { type: "ahead"; negated: boolean; body: PatternNode }
  | { type: "repeat"; min: number; max: number; body: PatternNode };

const MAX_PATTERN_LENGTH = 1000;

/** Parses a JavaScript regular expression. Throws if it uses a construct that rules do not support. */
export function parsePattern(source: string): PatternNode {
  if (source.length > MAX_PATTERN_LENGTH) throw new Error(`is longer than ${MAX_PATTERN_LENGTH} characters`);
  // Throws on a syntax error, so the tokenizer below can assume valid input.
  new RegExp(source, "u");
  const tokens = source.match(
    /\\(?:[pPu]\{[^}]*\}|u[dD][89abAB]..\\u[dD][c-fC-F]..|u.{4}|x..|c.|.)|\[(?:\\.|[^\]\\])*\]|\(\?(?:<?[=!]|<[^>]+>|[a-z-]*:)|(?:[*+?]|\{[\d,]+\})\??|./gsu,
  );
  return parseGroup((tokens ?? []).values(), "");
}

function parseGroup(tokens: Iterator<string>, flags: string): PatternNode {
  let branch: PatternNode[] = [];
  const branches = [branch];
  for (let token = tokens.next().value; token !== undefined && token !== ")"; token = tokens.next().value) {
    if (token === "|") {
      branch = [];
      branches.push(branch);
    } else if ("*+?{".includes(token[0])) {
      branch.push({ type: "repeat", ...parseBounds(token), body: branch.pop() as PatternNode });
    } else {
      branch.push(parseTerm(token, tokens, flags));
    }
  }
  return { type: "group", branches };
}

function parseTerm(token: string, tokens: Iterator<string>, flags: string): PatternNode {
  if (token === "(?<=" || token === "(?<!") throw new Error("uses a lookbehind, which rules do not support");
  if (/^\\[1-9k]/.test(token)) throw new Error("uses a backreference, which rules do not support");
  if (token === "(?=" || token === "(?!")
    return { type: "ahead", negated: token === "(?!", body: parseGroup(tokens, flags) };
  if (token[0] !== "(") return { type: "atom", source: token, flags };
  const [enabledFlags = "", disabledFlags = ""] = token.endsWith(":") ? token.slice(2, -1).split("-") : [];
  return parseGroup(
    tokens,
    [...new Set(flags + enabledFlags)].filter((flag) => !disabledFlags.includes(flag)).join(""),
  );
}

function parseBounds(token: string): { min: number; max: number } {
  if (token[0] !== "{") return { min: token[0] === "+" ? 1 : 0, max: token[0] === "?" ? 1 : Infinity };
  const [min, max = min] = token.slice(1, token.indexOf("}")).split(",");
  return { min: Number(min), max: max === "" ? Infinity : Number(max) };
}
