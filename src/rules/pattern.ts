import { type PatternNode, parsePattern } from "./pattern-syntax.ts";
import type { CompilePatterns } from "./types.ts";

// JavaScriptCore backtracks and cannot be interrupted, not even by a `node:vm` timeout: `a.*a.*a.*a.*[bc]` blocks it
// for seconds on a 220-character line. So it runs an untrusted pattern only on lines short enough to bound the worst
// case. Longer lines are matched here by tracking all offsets at once, which can stop at any step.

const MAX_NATIVE_STEPS = 1_000_000;

/** For the built-in rules, whose patterns are tested against hostile lines. */
export const compileTrusted: CompilePatterns = (patterns) =>
  new RegExp(typeof patterns === "string" ? patterns : patterns.join("|"));

/** The time that all custom rules share on one chunk. Once it is used up, `run` throws. */
export class TimeLimit {
  private deadline = Infinity;

  private remainingMs: number;

  constructor(private readonly timeoutMs: number) {
    this.remainingMs = timeoutMs;
  }

  reset(): void {
    this.remainingMs = this.timeoutMs;
  }

  run<Result>(task: () => Result): Result {
    this.deadline = performance.now() + this.remainingMs;
    try {
      checkDeadline(this.deadline);
      return task();
    } finally {
      this.remainingMs = this.deadline - performance.now();
    }
  }

  readonly compile: CompilePatterns = (patterns) => {
    const tests = [patterns].flat().map(compilePattern);
    return { test: (line) => tests.some((test) => test(line, this.deadline)) };
  };
}

function compilePattern(source: string): (line: string, deadline: number) => boolean {
  const tree = parsePattern(source);
  const native = new RegExp(source, "u");
  const anchored =
    tree.type === "group" && tree.branches.every(([first]) => first?.type === "atom" && first.source === "^");
  const isCheap = (length: number): boolean =>
    countBacktrackingPaths(tree, length) * (anchored ? 1 : length) * source.length <= MAX_NATIVE_STEPS;
  const maxNativeLength = [4096, 1024, 256, 128, 64].find(isCheap) ?? -1;
  const atoms = new Map<PatternNode, RegExp>();
  return (line, deadline) => {
    checkDeadline(deadline);
    if (line.length <= maxNativeLength) return native.test(line);
    return findEndOffsets(tree, anchored ? [0] : getCharacterOffsets(line), { line, deadline, atoms }).length > 0;
  };
}

/**
 * Returns the worst-case number of paths that a backtracking engine tries for `node` at one offset in a line of
 * `length`.
 */
function countBacktrackingPaths(node: PatternNode, length: number): number {
  switch (node.type) {
    case "atom":
      return 1;
    case "ahead":
      return countBacktrackingPaths(node.body, length);
    case "repeat":
      if (node.max <= 1) return countBacktrackingPaths(node.body, length) + 1;
      return node.body.type === "atom" ? Math.min(node.max, length) + 1 : Infinity;
    case "group":
      return node.branches.reduce(
        (sum, branch) => sum + branch.reduce((all, each) => all * countBacktrackingPaths(each, length), 1),
        0,
      );
  }
}

interface MatchState {
  line: string;
  deadline: number;
  atoms: Map<PatternNode, RegExp>;
}

/** Returns every offset at which `node` can end, given the offsets in `starts`. */
function findEndOffsets(node: PatternNode, starts: number[], state: MatchState): number[] {
  if (starts.length === 0) return starts;
  checkDeadline(state.deadline);
  switch (node.type) {
    case "atom": {
      const atom = state.atoms.getOrInsertComputed(node, () => new RegExp(node.source, `uy${node.flags}`));
      const ends: number[] = [];
      for (const start of starts) {
        atom.lastIndex = start;
        if (atom.test(state.line)) ends.push(atom.lastIndex);
      }
      return ends;
    }
    case "ahead":
      return starts.filter((start) => findEndOffsets(node.body, [start], state).length > 0 !== node.negated);
    case "group":
      return [
        ...new Set(
          node.branches.flatMap((branch) =>
            branch.reduce((offsets, each) => findEndOffsets(each, offsets, state), starts),
          ),
        ),
      ];
    case "repeat": {
      let frontier = starts;
      for (let count = 0; count < node.min && frontier.length > 0; count++)
        frontier = findEndOffsets(node.body, frontier, state);
      const reached = new Set(frontier);
      for (let count = node.min; count < node.max && frontier.length > 0; count++) {
        frontier = findEndOffsets(node.body, frontier, state).filter((end) => !reached.has(end));
        for (const end of frontier) reached.add(end);
      }
      return [...reached];
    }
  }
}

function getCharacterOffsets(line: string): number[] {
  const offsets = [0];
  for (const character of line) offsets.push((offsets.at(-1) as number) + character.length);
  return offsets;
}

function checkDeadline(deadline: number): void {
  if (performance.now() > deadline) throw new Error("the custom rules exceeded their time limit");
}
