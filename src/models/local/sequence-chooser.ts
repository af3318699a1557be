import { totalmem } from "node:os";
import type { LlamaContextSequence, Token } from "node-llama-cpp";

/** A second context can take more than 1 GB. */
const ROOMY_BYTES = 7e9;
/** Fewer tokens than this are cheap to read again. */
const WORTH_KEEPING = 1024;
/** A prompt that shares less than this part of a sequence is about something else. */
const RELATED = 0.1;

export type SequenceChooser = (prompt: Token[]) => Promise<LlamaContextSequence>;

/**
 * Picks the sequence from which a prompt starts. Reviewers go back and forth between the pages of a long document, so
 * where memory allows, the page before is kept in a second context, made when it is first of use.
 */
export function sequenceChooser(first: LlamaContextSequence, threads: number): SequenceChooser {
  let mayAdd = Math.min(totalmem(), process.constrainedMemory() || Infinity) >= ROOMY_BYTES;
  let last = first;
  let other: LlamaContextSequence | undefined;
  return async (prompt) => {
    const shared = (sequence: LlamaContextSequence): number =>
      sequence.compareContextTokens(prompt).firstDifferentIndex;
    const held = last.nextTokenIndex;
    const wouldLose = held >= WORTH_KEEPING && shared(last) < RELATED * held;
    if (wouldLose && mayAdd) {
      mayAdd = false;
      const context = await first.model.createContext({ contextSize: first.contextSize, threads }).catch(() => {});
      other = context?.getSequence();
    }
    if (other && (wouldLose || shared(other) > shared(last))) [last, other] = [other, last];
    return last;
  };
}
