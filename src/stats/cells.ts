export type Dimension = "day" | "host" | "rule" | "program";

export interface Sums {
  /** Commands that printed something, apart from reads of originals. */
  outputs: number;
  shortened: number;
  /** Of the shortened outputs, those whose original was read. */
  wentBack: number;
  /** Commands that read an original. */
  reads: number;
  /** Tokens that the outputs had, before any cut by the host or pith. */
  printed: number;
  /** Tokens that the model would have got without pith. */
  tokensIn: number;
  /** Tokens that it got, with markers and reads of originals. */
  tokensOut: number;
  /** The part of `tokensOut` that was reads of originals. */
  readTokens: number;
}

export type Counts = Sums & { saved: number };
export type Cell = Record<Dimension, string> & Sums;

type Level<Value> = Map<string, Value>;

/** The sums for each day, host, rule and program that occur together. */
export class CellTable {
  readonly all: Cell[] = [];
  // Nested, since joining the four names into one key would cost more than all the rest.
  private readonly days: Level<Level<Level<Level<Cell>>>> = new Map();

  getCell(day: string, host: string, rule: string, program: string): Cell {
    const programs = getOrCreateLevel(getOrCreateLevel(getOrCreateLevel(this.days, day), host), rule);
    let cell = programs.get(program);
    if (!cell) {
      cell = { day, host, rule, program, ...createEmptySums() };
      programs.set(program, cell);
      this.all.push(cell);
    }
    return cell;
  }
}

export function sumCounts(parts: Sums[]): Counts {
  const sums = createEmptySums();
  for (const part of parts) {
    sums.outputs += part.outputs;
    sums.shortened += part.shortened;
    sums.wentBack += part.wentBack;
    sums.reads += part.reads;
    sums.printed += part.printed;
    sums.tokensIn += part.tokensIn;
    sums.tokensOut += part.tokensOut;
    sums.readTokens += part.readTokens;
  }
  return { ...sums, saved: sums.tokensIn - sums.tokensOut };
}

function createEmptySums(): Sums {
  return { outputs: 0, shortened: 0, wentBack: 0, reads: 0, printed: 0, tokensIn: 0, tokensOut: 0, readTokens: 0 };
}

function getOrCreateLevel<Value>(level: Level<Level<Value>>, name: string): Level<Value> {
  return level.getOrInsertComputed(name, () => new Map());
}
