const MOST_CHARACTERS = 500_000;

/** Caches a function of a text. A try changes a few passages, so most of what is measured was measured before. */
export function remembered<T>(compute: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  let size = 0;
  return (text) => {
    const found = known.get(text);
    if (found !== undefined) return found;
    if (size > MOST_CHARACTERS) {
      known.clear();
      size = 0;
    }
    const value = compute(text);
    known.set(text, value);
    size += text.length;
    return value;
  };
}
