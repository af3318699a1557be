import { useEffect, useState } from "preact/hooks";
import { ask } from "./api.js";

/** The newest value of each key that is still to be sent. One request at a time keeps them in order. */
const waiting = new Map<string, object>();
let saving: Promise<unknown> = Promise.resolve();

function save(key: string, value: object): void {
  waiting.set(key, value);
  saving = saving.then(async () => {
    const newest = waiting.get(key);
    waiting.delete(key);
    if (newest) await ask(`/unsent/${key}`, newest);
  });
}

/** Resolves once all that was typed has reached the server. */
export function allSaved(): Promise<unknown> {
  return saving;
}

/** State that the server keeps, so that it outlasts the tab and the studio. Undefined until it has loaded. */
export function useUnsent<T extends object>(key: string, empty: T): [T | undefined, (change: (old: T) => T) => void] {
  const [value, setValue] = useState<T>();
  useEffect(() => {
    saving
      .then(() => ask(`/unsent/${key}`))
      .then((reply) => setValue({ ...empty, ...(typeof reply === "string" && JSON.parse(reply)) }));
  }, [key]);
  const update = (change: (old: T) => T): void =>
    setValue((old) => {
      const next = change(old ?? empty);
      save(key, next);
      return next;
    });
  return [value, update];
}
