/** Returns ` Did you mean "x"?` for the nearest of `candidates`, or an empty string if none is near. */
export function formatSuggestion(input: string, candidates: string[]): string {
  const word = input.toLowerCase().slice(0, 64);
  const getDistance = (name: string): number =>
    word.length >= 3 && name.includes(word) ? 1 : getEditDistance(word, name);
  const [nearest] = candidates.toSorted((a, b) => getDistance(a) - getDistance(b));
  return nearest && getDistance(nearest) <= Math.max(2, word.length / 3) ? ` Did you mean "${nearest}"?` : "";
}

function getEditDistance(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_, column) => column);
  for (const [index, letter] of [...from].entries()) {
    const next = [index + 1];
    for (let column = 0; column < to.length; column++) {
      const [diagonal, above, left] = [row[column], row[column + 1], next[column]] as [number, number, number];
      next.push(Math.min(diagonal + (letter === to[column] ? 0 : 1), above + 1, left + 1));
    }
    row = next;
  }
  return row[to.length] as number;
}
