import { useEffect, useState } from "preact/hooks";
import type { Problem } from "../views.js";

const POLL_MS = 1000;
/** A server that takes longer than this to answer a read is said to have hung. */
const PATIENCE_MS = 20_000;
const token = new URLSearchParams(location.search).get("token") ?? "";
const GONE =
  "The studio does not answer. Start it again and open its new address; your runs and what you typed are kept.";

/** For a link, which cannot send a header. */
export function apiUrl(path: string): string {
  return `/api${path}?token=${encodeURIComponent(token)}`;
}

/** Gives the reply's text, or the problem. */
export async function ask(path: string, body?: object): Promise<string | Problem> {
  const post = body && { method: "POST", body: body instanceof FormData ? body : JSON.stringify(body) };
  try {
    const reply = await fetch(`/api${path}`, {
      ...(post || { signal: AbortSignal.timeout(PATIENCE_MS) }),
      headers: { Authorization: `Bearer ${token}` },
    });
    return reply.ok ? await reply.text() : await reply.json();
  } catch {
    return { code: "offline", message: GONE };
  }
}

export interface Loaded<T> {
  data?: T;
  problem?: Problem;
}

/** Loads again whenever `stamp` changes, and every second if it is `live`. The last data stay through a problem. */
export function useData<T>(path: string, { live = false, stamp = "" } = {}): Loaded<T> {
  const [state, setState] = useState<Loaded<T> & { path?: string }>({});
  useEffect(() => {
    let [timer, wanted, last] = [0, true, ""];
    const load = async (): Promise<void> => {
      const reply = document.hidden && last ? last : await ask(path);
      if (!wanted) return;
      if (typeof reply !== "string") setState((old) => ({ ...(old.path === path && old), path, problem: reply }));
      else if (reply !== last) setState({ path, data: JSON.parse(reply) });
      last = typeof reply === "string" ? reply : "";
      if (live || (typeof reply !== "string" && reply.code === "offline")) timer = window.setTimeout(load, POLL_MS);
    };
    load();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [path, live, stamp]);
  return state.path === path ? state : {};
}

export interface Action {
  busy: boolean;
  problem?: Problem;
  /** Posts, and then shows the run that the reply names. */
  send(path: string, body: object): Promise<void>;
}

export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "send">>({ busy: false });
  const send: Action["send"] = async (path, body) => {
    setState({ busy: true });
    const reply = await ask(path, body);
    setState({ busy: false, problem: typeof reply === "string" ? undefined : reply });
    if (typeof reply !== "string") return;
    location.hash = `#/runs/${JSON.parse(reply).id}`;
    dispatchEvent(new Event("acted"));
  };
  return { ...state, send };
}

/** Changes after each action, so that the page need not wait for its next poll. */
export function useActionStamp(): string {
  const [count, setCount] = useState(0);
  useEffect(() => {
    const bump = (): void => setCount((old) => old + 1);
    addEventListener("acted", bump);
    return () => removeEventListener("acted", bump);
  }, []);
  return String(count);
}
