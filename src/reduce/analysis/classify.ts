import type { LineKind } from "../document.ts";
import { TASK_PREFIX_FORMATS } from "../formats/build-tools.ts";
import { combineFormats } from "../formats/format.ts";
import { FRAME_FORMATS } from "../formats/stack-traces.ts";
import {
  AMBIGUOUS_PASS_FORMATS,
  TEST_FILE_FORMATS,
  TEST_PASS_FORMATS,
  TEST_SKIP_FORMATS,
  TEST_START_FORMATS,
} from "../formats/test-runners.ts";

/** Only this prefix of a line is examined, which bounds the cost of every pattern. */
const MAX_EXAMINED_CHARS = 400;
const MAX_SUMMARY_CHARS = 160;

const TASK_PREFIX = combineFormats(TASK_PREFIX_FORMATS);
const TEST_PASS = combineFormats(TEST_PASS_FORMATS);
const AMBIGUOUS_PASS = combineFormats(AMBIGUOUS_PASS_FORMATS);
const TEST_START = combineFormats(TEST_START_FORMATS);
const TEST_FILE = combineFormats(TEST_FILE_FORMATS);
const TEST_SKIP = combineFormats(TEST_SKIP_FORMATS);
const FRAME = combineFormats(FRAME_FORMATS);

const SOURCE = /^\s*(?:[>❯] *)?\d+(?: +\d+)? *[|│┃](?: |$)/;
const POINTER = /^\s*(?:[|│┃╵·][\s|^~]*|[\^~][\s^~]*)$/;

/** A cheap filter: only the lines that match it are tested against the patterns below. */
const SEVERITY_HINT =
  /err|fail|fatal|panic|warn|exception|not |n't|cannot|unable|denied|refus|reject|no such|time[d ]*out|kill|abort|invalid|expect|missing|unsupp|undefined|mismatch|crash|exit|fault|deprec|conflict|critical|severe|traceback|caused by|assert|memory|pass|test|exampl|problem|issue|fehl|^E |^_|^ok |\*\*\*|^\s*\d+\) |[^\0-\x7f]/i;

const SUMMARY =
  /(?:^|[\s(=])\d+ (?:tests? |specs? |checks? )?(?:pass(?:ed|ing)?|fail(?:ed|ing|ures?)?|errors?|warnings?|problems?|examples)(?:[\s,.;)]|$)|^\W*(?:Tests?(?: run| Suites| Files| result)?:? +\d|test result:|ok +\t|Ran \d+ test|(?:tests|pass|fail) \d+$)/;

const ERROR =
  /(?:^|[^\w/.-])(?:ERROR|ERR!|FATAL|FAIL(?:ED|URES?)?|PANIC|CRITICAL|CONFLICT|SEVERE)(?![\w/-])|(?:^|[\s[:#])(?:[Ee]rror|[Ff]atal|panic|Fail(?:ed|ure))(?:\[\w+\]| [A-Z]+\d+| ?\w*!| {2}|\]|:(?!:))|[\w.](?:Error|Exception)(?::(?!:)|$| \[)|^\s*(?:E {2}|[✗✖×✘✕❌] ?|● (?!Console)|not ok |\(fail\)|Traceback \(|Caused by|error |Failed |\d+\) \S|_+ [^_\s].* _+$)|\.\.(?:Failed|FAILED)|panicked at| recorded an issue |Segmentation fault|: \*\*\* |undefined reference|level"?[=:] ?"?(?:error|fatal)|exit(?:ed with)? (?:code|status):? [1-9]/;

/** The word for an error in the translations of compilers and system tools. */
const TRANSLATED_ERROR =
  /fehler|fehlgeschlagen|erreur|échec|échoué|errore|\berro\b|falló|falhou|błąd|ошибк|помилк|错误|錯誤|失败|失敗|エラー|오류|실패/i;

const WARNING = /(?:^|[^\w/.-])warn(?:ing|ung)?s?(?![\w/-])|\wWarning:|deprecated|⚠|avertissement|предупрежд|警告/i;

const POSSIBLE_ERROR =
  /(?:^|[^\w/.-])(?:errors?|fail(?:s|ed|ure|ing)?|fatal|panic|exception|cannot|can't|could(?: not|n't)|unable to|denied|refused|rejected|not found|no such|timed out|killed|abort(?:ed|ing)|invalid|(?:un)?expected|missing|unsupported|mismatch(?:ed)?|crash(?:ed)?|out of memory|assert(?:ion)?)(?![\w/=-]|\.\w)/i;

const HTTP_SERVER_ERROR = /\b(?:GET|POST|PUT|PATCH|DELETE) \S+(?: HTTP\S+| -+>?)? 5\d\d\b/;

/** Returns the examined part of a line: without a task runner's prefix, and of bounded length. */
export function getLineContent(text: string): string {
  return (text.length > MAX_EXAMINED_CHARS ? text.slice(0, MAX_EXAMINED_CHARS) : text).replace(TASK_PREFIX, "");
}

/** Classifies a line by its text. `isTestRun` makes the verdicts that scripts print too count as passing tests. */
export function classifyLine(line: string, isTestRun = false): LineKind {
  const text = getLineContent(line);
  const content = text.trimStart();
  if (content === "") return text === line ? "blank" : "plain";
  if (TEST_PASS.test(content)) return "test-pass";
  if (TEST_START.test(content)) return "test-start";
  if (TEST_FILE.test(content)) return "test-file";
  if (isTestRun && AMBIGUOUS_PASS.test(content) && !isUnindentedTick(text)) return "test-pass";
  if (SOURCE.test(text)) return "source";
  if (POINTER.test(text)) return "pointer";
  if (FRAME.test(text)) return "frame";
  if (TEST_SKIP.test(content)) return "test-skip";
  if (SEVERITY_HINT.test(text)) {
    if (SUMMARY.test(text) && text.length < MAX_SUMMARY_CHARS) return "summary";
    if (ERROR.test(text)) return "error";
    if (WARNING.test(text)) return "warning";
    if (POSSIBLE_ERROR.test(text)) return "possible-error";
    if (TRANSLATED_ERROR.test(text)) return "error";
  }
  return text.includes(" 5") && HTTP_SERVER_ERROR.test(text) ? "possible-error" : "plain";
}

/** Test runners indent a tick or follow it with a duration. A set-up script that precedes them does neither. */
function isUnindentedTick(text: string): boolean {
  return "✓✔√✅".includes(text[0] as string) && !/\d ?m?s[)\]]?$/.test(text);
}
