import type { Inputs, Source } from "../../../crew/crew.js";

export interface InputFile {
  /** As the user gave it, for messages. */
  name: string;
  text: string;
}

/** The file given for a crew's input, if any. */
export function inputFile(given: { inputs: Inputs; sources: readonly Source[] }, input: string): InputFile | undefined {
  const source = given.sources.find(({ kind, name }) => kind === "file" && name === input);
  return source && { name: String(given.inputs[input] ?? input), text: source.text };
}
