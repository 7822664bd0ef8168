/** Whole lines of the output. */
export interface Excerpt {
  text: string;
  /** The index of its first line within the chunk. */
  lineIndex: number;
  /** It is a single line whose middle was dropped. */
  isTruncated?: boolean;
}
