import { render, type VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Inbox } from "./pages/inbox.js";
import { NewRun } from "./pages/new-run.js";
import { RunFrame } from "./pages/run-frame.js";
import { Brand } from "./parts/brand.js";

/** Pages are `#/`, `#/new`, `#/runs/ID`, `#/runs/ID/review`, `#/runs/ID/document` and `#/runs/ID/timeline/STEP`. */
function Studio(): VNode {
  const [hash, setHash] = useState(location.hash);
  const main = useRef<HTMLElement>(null);
  const [, page = "", id = "", tab = "", step] = hash.split("/");
  useEffect(() => {
    const follow = (): void => setHash(location.hash);
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  useLayoutEffect(() => {
    if (!id) document.title = "Quorate studio";
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [page, id, tab]);
  return (
    <>
      <header class="masthead">
        <a href="#/" class="home">
          <Brand />
        </a>
        <nav aria-label="Studio">
          <a href="#/" aria-current={page === "" ? "page" : undefined}>
            Inbox
          </a>
          <a href="#/new" aria-current={page === "new" ? "page" : undefined}>
            New run
          </a>
        </nav>
      </header>
      <main ref={main} tabIndex={-1}>
        {page === "new" ? <NewRun /> : id ? <RunFrame key={id} id={id} tab={tab} step={step} /> : <Inbox />}
      </main>
    </>
  );
}

render(<Studio />, document.body);
