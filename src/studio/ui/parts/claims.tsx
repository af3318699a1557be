import type { VNode } from "preact";
import type { Citation } from "../../../ledger/types.js";
import type { Claim } from "../../../report/result.js";
import type { RunView } from "../../views.js";
import { count } from "../wording.js";

const ORIGINS: Record<Claim["origin"], string> = {
  author: "You",
  source: "A source",
  answer: "Your answer",
  computed: "Computed",
  proposed: "Proposed",
  unsourced: "No source",
};

/** Where each figure came from. Those with no source come first. */
export function Claims({ run: { claims }, open }: { run: RunView; open?: boolean }): VNode | null {
  if (claims.length === 0) return null;
  const unsourced = claims.filter(({ origin }) => origin === "unsourced");
  return (
    <details class="fold" open={open}>
      <summary>
        <strong>Where the claims come from</strong>
        <span class={unsourced.length > 0 ? "warn" : "quiet"}>
          {count(claims.length, "claim")}, {unsourced.length || "none"} without a source
        </span>
      </summary>
      <table class="claims">
        <thead>
          <tr>
            <th>Claim</th>
            <th>From</th>
          </tr>
        </thead>
        <tbody>
          {[...new Set([...unsourced, ...claims])].map(({ line, text, figure, origin, citation, formula }) => (
            <tr key={`${line} ${text} ${figure}`}>
              <td>
                {figure && <strong>{figure} </strong>}
                <span class={figure ? "quiet" : ""}>{text}</span>
              </td>
              <td class={origin === "unsourced" ? "warn" : ""}>
                {origin === "source" && citation ? <Cited {...citation} /> : ORIGINS[origin]}
                {formula && `: ${formula}`}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </details>
  );
}

export function Conflicts({ run: { conflicts }, open }: { run: RunView; open?: boolean }): VNode | null {
  if (conflicts.length === 0) return null;
  return (
    <section class="next-step failed">
      <h2>{count(conflicts.length, "conflict")} to settle</h2>
      {conflicts.map(({ why, first, second }) => (
        <details key={why} open={open ?? conflicts.length === 1}>
          <summary>{why}</summary>
          <ul class="notes">
            <li>
              <Cited {...first} />
            </li>
            <li>
              <Cited {...second} />
            </li>
          </ul>
        </details>
      ))}
    </section>
  );
}

function Cited({ source, place, passage }: Citation): VNode {
  return (
    <>
      “{passage}” <span class="quiet">{`${source}, ${place}`}</span>
    </>
  );
}
