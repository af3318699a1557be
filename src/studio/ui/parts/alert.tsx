import type { ComponentChildren, VNode } from "preact";
import type { ResumeRequest } from "../../resume-request.js";
import type { Problem } from "../../views.js";
import { plain } from "../wording.js";

export function Alert({ problem, children }: { problem?: Problem; children?: ComponentChildren }): VNode | null {
  if (!problem) return null;
  return (
    <div class="alert" role="alert">
      <p>{plain(problem.message)}</p>
      {children}
    </div>
  );
}

/** Why a run would not go on, with the two ways on from an output that a person has edited. */
export function ResumeAlert(props: { problem?: Problem; retry(edited: ResumeRequest["edited"]): void }): VNode {
  const { problem, retry } = props;
  if (problem?.code !== "output_edited") return <Alert problem={problem} />;
  const message = `${problem.message.split(". ")[0]}. Going on from your file leaves out the choices made here.`;
  return (
    <Alert problem={{ ...problem, message }}>
      <div class="row">
        <button type="button" onClick={() => retry("use")}>
          Go on from my file
        </button>
        <button type="button" onClick={() => retry("set-aside")}>
          Set my file aside as a copy
        </button>
      </div>
    </Alert>
  );
}
