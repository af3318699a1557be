import { hash } from "../store/hash.js";
import { type Artifact, mainText, withFile } from "./artifact.js";

const DATA = /data:[\w.+-]{1,40}\/[\w.+-]{1,80};base64,[A-Za-z0-9+/=]{200,}/g;

/** Takes `data:` pictures out of the text that models and measures read. Each leaves a short address. */
export function hideEmbedded(artifact: Artifact): Artifact {
  const embedded = { ...artifact.embedded };
  const text = mainText(artifact).replace(DATA, (data) => {
    // Letters only, so that no guard takes the address for a figure.
    const address = `embedded:${hash(data)
      .slice(0, 10)
      .replace(/[\d_-]/g, (sign) => "abcdefghijkl".charAt("0123456789_-".indexOf(sign)))}`;
    embedded[address] = data;
    return address;
  });
  return artifact.folder || text === mainText(artifact)
    ? artifact
    : { ...withFile(artifact, artifact.main, text), embedded };
}

/** The main text with its pictures back in it. */
export function fullText(artifact: Artifact): string {
  const { embedded } = artifact;
  const text = mainText(artifact);
  return embedded ? text.replace(/embedded:[a-zA-Z]{10}/g, (address) => embedded[address] ?? address) : text;
}
