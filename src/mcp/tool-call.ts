import { stripVTControlCharacters } from "node:util";
import type { RequestHandlerExtra } from "@modelcontextprotocol/sdk/shared/protocol.js";
import type { CallToolResult, ServerNotification, ServerRequest } from "@modelcontextprotocol/sdk/types.js";
import { progressLines } from "../cli/progress-lines.js";
import { messageOf } from "../errors.js";
import { redact } from "../models/redact.js";
import type { DriveOptions } from "../run/options.js";

/** A client may give up on a call that is silent for long, and one model call can take minutes. */
const HEARTBEAT_MS = 5000;

type Extra = RequestHandlerExtra<ServerRequest, ServerNotification>;

/** A tool's handler, with progress, cancellation, and errors as results that the agent can read. */
export function toolCall<Args>(
  work: (args: Args, call: Pick<DriveOptions, "signal" | "onEvent">) => Promise<object | string>,
): (args: Args, extra: Extra) => Promise<CallToolResult> {
  return async (args, { signal, _meta, sendNotification }) => {
    const progressToken = _meta?.progressToken;
    let progress = 0;
    const tell = (message: string): void => {
      if (progressToken === undefined || !message) return;
      const params = { progressToken, progress: ++progress, message };
      // A client that has gone cancels the call by itself.
      sendNotification({ method: "notifications/progress", params }).catch(() => undefined);
    };
    const heartbeat = setInterval(tell, HEARTBEAT_MS, "Still working.");
    tell("Started.");
    try {
      const result = await work(args, {
        signal,
        onEvent: (event) => tell(stripVTControlCharacters(progressLines(event, true)).trim()),
      });
      if (typeof result === "string") return { content: [{ type: "text", text: result }] };
      return { content: [{ type: "text", text: JSON.stringify(result) }], structuredContent: { ...result } };
    } catch (error) {
      return { content: [{ type: "text", text: redact(messageOf(error)) }], isError: true };
    } finally {
      clearInterval(heartbeat);
    }
  };
}
