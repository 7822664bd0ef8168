import type { OriginalWriter } from "../store/original.ts";

/** A command's output so far: in memory until it is saved, and then in the original. Any of it can be read back. */
export class OutputBuffer {
  original?: OriginalWriter;
  totalBytes = 0;
  private unsavedChunks: Uint8Array[] = [];
  private savedBytes = 0;

  constructor(private readonly createOriginal: () => OriginalWriter) {}

  get unsavedBytes(): number {
    return this.totalBytes - this.savedBytes;
  }

  /** Retains `chunk` itself, so its bytes must not change before the next `save`. */
  append(chunk: Uint8Array): void {
    this.unsavedChunks.push(chunk);
    this.totalBytes += chunk.length;
  }

  /** Moves the unsaved bytes to the original. If that throws, they remain here. */
  save(): void {
    const chunks = this.unsavedChunks;
    this.original ??= this.createOriginal();
    this.original.append(chunks.length === 1 ? (chunks[0] as Uint8Array) : Buffer.concat(chunks));
    this.unsavedChunks = [];
    this.savedBytes = this.totalBytes;
  }

  /** Yields everything from `offset` on, except saved bytes past the capture limit. */
  *readFrom(offset: number): Generator<Uint8Array> {
    if (this.original && offset < this.savedBytes) yield* this.original.readRange(offset, this.savedBytes);
    yield Buffer.concat(this.unsavedChunks).subarray(Math.max(0, offset - this.savedBytes));
  }
}
