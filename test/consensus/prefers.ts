/** A voter that ranks by these words, best first, under whichever labels it is shown them. */
export const prefers =
  (words: string[], vetoed: string[] = []) =>
  ({ prompt }) => {
    const shown = [...prompt.matchAll(/<version name="(\w)">([\s\S]*?)<\/version>/g)];
    const labels = (some) => some.flatMap((word) => shown.find(([, , text]) => text.includes(word))?.[1] ?? []);
    return { reason: `[${labels(words)[0]}] is clearest.`, ranking: labels(words), vetoes: labels(vetoed) };
  };
