import { createReducer as createOutputReducer } from "../../src/reduce/index.ts";
import { InputBuffer } from "../../src/reduce/input/input-buffer.ts";
import { runPipeline } from "../../src/reduce/pipeline.ts";
import { renderChunk } from "../../src/reduce/render/render.ts";
import { createRuleEngine } from "../../src/rules/engine.ts";
import { createShellSource } from "../../src/source/source.ts";

export const BUDGET = 20_000;
export const CLOSING_LINE = "[pith: full output in /tmp/pith-1000/499698/523520]\n";

export function createReducer(command = "./run", { rules, cwd, ...options } = {}) {
  const source = createShellSource(command, undefined, cwd);
  const createEngine = (sectionCommand) => createRuleEngine(sectionCommand, rules);
  return createOutputReducer({ source, createRuleEngine: createEngine, noticeChars: CLOSING_LINE.length, ...options });
}

/** Returns what the model reads of an output that arrives at once, without the closing line. */
export function reduceOutput(output, { command, budget = BUDGET, exitCode = 1, chunkSize, ...options } = {}) {
  const reducer = createReducer(command, options);
  const bytes = Buffer.from(output);
  for (let offset = 0; offset < bytes.length; offset += chunkSize ?? bytes.length) {
    reducer.push(bytes.subarray(offset, offset + (chunkSize ?? bytes.length)));
  }
  const { text, cuts } = reducer.end(budget, exitCode);
  return { text: text ?? bytes.toString(), isChanged: text !== undefined, cuts, ...reducer.explain() };
}

/** Returns what the model reads after each chunk of a slow command. `isForced` decides by a chunk's index. */
export function reduceStream(chunks, { command, rules, budget = BUDGET, exitCode = 1, isForced = () => true } = {}) {
  const reducer = createReducer(command, { rules });
  let pending = Buffer.alloc(0);
  return chunks.map((chunk, index) => {
    reducer.push(Buffer.from(chunk));
    pending = Buffer.concat([pending, Buffer.from(chunk)]);
    const output = index === chunks.length - 1 ? reducer.end(budget, exitCode) : reducer.flush(budget, isForced(index));
    if (!output) return "";
    const text = output.text ?? pending.toString();
    pending = Buffer.alloc(0);
    return text;
  });
}

/** Returns the result of `passes` for a golden case, however little it saves. */
export function renderCase({ output, command: commandLine, exitCode }, passes, rules) {
  const input = new InputBuffer();
  input.push(Buffer.from(output));
  const { command } = createShellSource(commandLine);
  const context = {
    command,
    chunk: input.read(false),
    firstLineNumber: 1,
    budgetChars: BUDGET,
    exitCode,
    isFinal: true,
  };
  return renderChunk(runPipeline({ ...context, rules: createRuleEngine(command, rules) }, passes).lines, true).text;
}

export const buildLines = (count, createLine) =>
  Array.from({ length: count }, (_, index) => `${createLine(index)}\n`).join("");

/** Returns a different word for each number, of letters that no hash has. */
export const createWord = (number) =>
  `q${[...number.toString(20)].map((digit) => "ghijklmnoprstuvwxyzq"[Number.parseInt(digit, 20)]).join("")}z`;

/** Returns the line ranges that the markers in `text` name. */
export function findMarkedRanges(text) {
  return [...text.matchAll(/\[pith: [^\]\n]*lines? (\d+)(?:-(\d+))?\]/g)].map(([, first, last]) => [
    +first,
    +(last ?? first),
  ]);
}

export const buildPassingTests = (count) =>
  buildLines(count, (index) => `(pass) basket > adds ${createWord(index)} [${index % 9}.00ms]`);

/** Reduces `text` between passing tests that make the output worth reducing, and returns what is left of it. */
export function reduceEmbedded(text, options) {
  const shown = reduceOutput(`${buildPassingTests(60)}\nSTART\n${text}END\n`, options).text;
  return shown.slice(shown.indexOf("START\n") + 6, shown.lastIndexOf("END\n"));
}
