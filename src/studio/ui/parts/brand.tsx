import type { VNode } from "preact";

/** Two votes of three. */
export function Brand(): VNode {
  return (
    <>
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <circle cx="12" cy="6.5" r="4.5" />
        <circle cx="6" cy="17" r="4.5" />
        <circle cx="18" cy="17" r="3.7" class="hollow" />
      </svg>
      Quorate
    </>
  );
}
