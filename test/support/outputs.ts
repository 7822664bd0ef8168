/** A bash command that prints a long, dull log with one error in the middle. */
export const NOISY = `for i in $(seq 1 3000); do echo "processed record $i in 12 ms"; [ $i = 1500 ] && echo "error: record 1500 has no owner"; done; true`;

export const NOISY_OUTPUT = Array.from({ length: 3000 }, (_, index) => `processed record ${index + 1} in 12 ms\n`)
  .toSpliced(1500, 0, "error: record 1500 has no owner\n")
  .join("");

/** The file that a closing line names. */
export function findOriginalPath(text) {
  return /\[pith: full output in (.+)\]\n?$/.exec(text)?.[1];
}

/** Reads a stream in the background, so that a test can wait for some text to come. */
export function watchOutput(stream) {
  let text = "";
  let ended = false;
  const decoder = new TextDecoder();
  const all = (async () => {
    for await (const chunk of stream) text += decoder.decode(chunk, { stream: true });
    ended = true;
    return text;
  })();
  return {
    all,
    async until(expected) {
      await waitFor(() => text.includes(expected) || ended);
      if (!text.includes(expected)) throw new Error(`The stream ended without "${expected}":\n${text}`);
      return text;
    },
  };
}

export async function waitFor(condition) {
  while (!condition()) await Bun.sleep(10);
}
