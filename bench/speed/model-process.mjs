// The stand-in model, in a process of its own. Each message sets the delay and is answered with the tally so far.
import { setTimeout as sleep } from "node:timers/promises";
import { createJiti } from "jiti";
import { SCRIPT } from "./workload.mjs";

const jiti = createJiti(import.meta.url);
const { playScript } = await jiti.import("../../src/testing/script.ts");
const { startModelServer } = await jiti.import("../../test/support/serve-model.ts");

const blank = () => ({ calls: 0, sent: 0, received: 0, transcript: [] });
let settings = {};
let tally = blank();

async function answer({ body, system, user, schema }) {
  const due = settings.delayMs && sleep(settings.delayMs);
  const script = playScript(SCRIPT);
  const reply = JSON.stringify(await script.answer(user));
  tally.calls++;
  tally.sent += body.messages.reduce((sum, { content }) => sum + content.length, 0);
  tally.received += reply.length;
  const { agent, task, section, document } = script.calls[0];
  if (settings.record) tally.transcript.push({ agent, task, section, document, system, user, schema, reply });
  await due;
  return reply;
}

const { url } = await startModelServer(answer, { record: false });
process.on("message", (next) => {
  process.send(tally);
  [settings, tally] = [next, blank()];
});
process.on("disconnect", () => process.exit());
process.send(url);
