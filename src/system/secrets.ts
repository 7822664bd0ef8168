const MASK = "***";
/** Much larger than any `maxChars`, so that a secret that spans the truncation point still matches. */
const MAX_EXAMINED_CHARS = 2000;
/** Most commands have none of these, and so never compile the patterns below. */
const SECRET_HINT =
  /pass|pw|pin|secret|token|key|auth|bearer|basic|cookie|cred|identified|log ?in|sqlplus|sudo|:\/\/|-----| -[upaw]|--user|[\w+/=-]{20}/i;
const PASSWORD = String.raw`\b(?:pass(?:word|wd|phrase|code)|pwd?|pin|(?:api|access|secret|private|license)[ _-]?(?:key|token))`;
/** Up to six words that say what a secret is for, as in "for the prod database". */
const QUALIFIER = String.raw`(?: +(?:for|of|on|to|in|at)(?: +\S+){1,5}?)?`;
const VALUE = String.raw`(?:"[^"]*"|'[^']*'|\S+)`;

/** Returns the first `maxChars` characters of a command or a prompt, with whatever looks like a secret masked. */
export function maskSecrets(text: string, maxChars: number): string {
  const examined = text.slice(0, MAX_EXAMINED_CHARS);
  return [...(SECRET_HINT.test(examined) ? applyMasks(examined) : examined)].slice(0, maxChars).join("");
}

function applyMasks(text: string): string {
  const maskValueAfter = (prefix: RegExp): [RegExp, string] => [
    new RegExp(`(${prefix.source})${VALUE}`, `g${prefix.flags}`),
    `$1${MASK}`,
  ];
  const masks: [RegExp, string][] = [
    [/-----BEGIN .*/s, MASK],
    [/(:\/\/[^\s:/@]*:)\S+@/g, `$1${MASK}@`],
    [/\b((?:Bearer|Basic) +)(?=\S*[\d=])[\w.~+/=-]{8,}/gi, `$1${MASK}`],
    [/\b((?:Authorization|Cookie): *(?:(?:Bearer|Basic) +)?)[^"'\n]+/gi, `$1${MASK}`],
    maskValueAfter(
      /(?:pass(?:word|wd|phrase)?|pwd|(?:\b|_)(?:pw|pin|auth|creds)|passcode|secret|token|key|credentials?)["']? *(?:=>|:=|[:=]) */i,
    ),
    maskValueAfter(new RegExp(`${PASSWORD}${QUALIFIER}(?: +(?:is|was|should be)(?: +now)?:? +| *[:=] +)`, "i")),
    maskValueAfter(new RegExp(String.raw`\b(?:(?:re)?set|change|update)\b.{0,40}?${PASSWORD}${QUALIFIER} +to +`, "i")),
    maskValueAfter(
      /\b(?:with|using|and) +pass(?:word|phrase) +|\b(?:identified(?: +with +\S+)? +by|password) +(?=["'])/i,
    ),
    [new RegExp(`(?<!\\S)${VALUE}(?= +(?:as|is) +(?:the|my|our|its) +(?:\\S+ +)?${PASSWORD}\\b)`, "gi"), MASK],
    [/(\b(?:log ?in|creds|credentials)(?: +(?:with|as|are|is))?:? +[\w.@-]+(?::| \/ ))\S+/gi, `$1${MASK}`],
    [/(\bsqlplus +(?:-\S+ +)*\w+\/)[^\s@]+/g, `$1${MASK}`],
    [new RegExp(String.raw`(\becho +)${VALUE}(?= *\| *(?:sudo +-S|[^|]*--password-stdin))`, "g"), `$1${MASK}`],
    maskValueAfter(
      /\b(?:sqlcmd|bcp|(?:un)?zip)\b[^|;&\n]*? -P *|\bldap\w+\b[^|;&\n]*? -w +|\b(?:7za?|(?:un)?rar)\b[^|;&\n]*? -p/,
    ),
    maskValueAfter(/\bhtpasswd +-\w*b\w* +\S+ +\S+ +/),
    maskValueAfter(/--[\w-]*(?:pass(?:word|phrase)?|secret|token|key) +/i),
    maskValueAfter(
      /\b(?:mysql\w*|mariadb\S*)\b[^|;&\n]*? -p|\b(?:sshpass|login|mongo\w*)\b[^|;&\n]*? -p *|\bredis-cli\b[^|;&\n]*? -a +/,
    ),
    [
      new RegExp(String.raw`(\b(?:password|pwd?|secret|token|key)(?:${QUALIFIER} +is| +to)? +)(?=\S*\d)\S{6,}`, "gi"),
      `$1${MASK}`,
    ],
    [/((?:^| )(?:-u *|--user[ =]+)[^\s:]+:)\S+/g, `$1${MASK}`],
    [/\b(?:[sr]k[-_]|gh[pousr]_|github_pat_|glpat-|xox\w-|npm_|hf_|AIza|A[KS]IA|eyJ)[\w.-]{16,}/g, MASK],
  ];
  return masks
    .reduce((masked, [pattern, replacement]) => masked.replace(pattern, replacement), text)
    .replace(/[\w+/=-]{20,}/g, (word) => (looksRandom(word) ? MASK : word));
}

/** Names and paths seldom alternate between letters and digits. */
function looksRandom(word: string): boolean {
  const transitionCount = word.match(/[a-z](?=\d)|\d(?=[a-z])/gi)?.length ?? 0;
  return transitionCount >= 6 || (transitionCount >= 2 && (word.match(/[a-z][A-Z]/g)?.length ?? 0) >= word.length / 7);
}
